// Dyes the figure's orange hair and teal clothes, and keeps the shades that its vertices have.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert_wrap, specular_disabled;

uniform vec3 hair_color : source_color;
uniform vec3 cloth_color : source_color;

// The largest channel of each colour before it is dyed.
const float HAIR_RED = 0.85;
const float CLOTH_BLUE = 0.54;

void vertex() {
	// The Compatibility renderer shades in sRGB, and glTF's vertex colours are linear.
	vec3 color = pow(COLOR.rgb, vec3(1.0 / 2.2));
	vec2 over_red = color.gb / color.r;
	bool is_hair = color.r > 0.6 && over_red.x < 0.74 && over_red.y < 0.6 * over_red.x + 0.08;
	bool is_cloth = over_red.x > 1.3;
	if (is_hair) {
		COLOR.rgb = hair_color * color.r / HAIR_RED;
	} else if (is_cloth) {
		COLOR.rgb = cloth_color * color.b / CLOTH_BLUE;
	} else {
		COLOR.rgb = color;
	}
}

void fragment() {
	ALBEDO = COLOR.rgb;
	ROUGHNESS = 0.8;
}
