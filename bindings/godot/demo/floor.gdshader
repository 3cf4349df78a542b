// Tiles of a metre, whose joints fade with distance before they can shimmer.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 tile_color : source_color = vec3(0.7, 0.7, 0.79);
uniform vec3 joint_color : source_color = vec3(0.62, 0.62, 0.73);

varying vec2 place;

void vertex() {
	place = VERTEX.xz;
}

void fragment() {
	vec2 pixels = abs(fract(place) - 0.5) / fwidth(place);
	float joint = 1.0 - min(min(pixels.x, pixels.y), 1.0);
	ALBEDO = mix(tile_color, joint_color, joint * (1.0 - smoothstep(4.0, 16.0, length(VERTEX))));
}
