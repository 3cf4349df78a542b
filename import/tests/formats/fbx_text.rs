//! Builds a small FBX with meshes, and measures what is read from it.

use glam::{DAffine3, DMat4, DVec3, Vec3};
use tassel_core::description::Description;
use tassel_import::mesh::{Mesh, Vertex};

/// The start of a PNG, which is all that the importer looks at.
pub const PNG: &[u8] = b"\x89PNG..";

/// An FBX in centimetres, with Y up.
///
/// `Coat` is a red square and a textured dart, skinned to `Hips` and to `Bone1` to `Bone4` below that. `Hat` is a
/// triangle on `Bone1`. All face +Z.
pub fn dressed() -> String {
    let mut objects = model(1, "Hips", "LimbNode", &vector("Lcl Translation", "0,100,0"));
    objects += &cluster(41, "0,1,2,3,4,5,6,7", "1,1,1,1,1,1,1,1", "0,-100,0");
    let mut links = [(1, 0), (1, 41), (41, 40), (40, 11), (11, 10), (10, 0), (21, 20), (20, 2)].to_vec();
    for bone in 1..=4 {
        objects += &model(1 + bone, &format!("Bone{bone}"), "LimbNode", &vector("Lcl Translation", "10,0,0"));
        objects += &cluster(41 + bone, "0", &(1 + bone).to_string(), "-10,-100,0");
        links.extend([(1 + bone, 1), (1 + bone, 41 + bone), (41 + bone, 40)]);
    }
    links.extend([(30, 10), (31, 10), (33, 32)]);
    let square = "0,0,0,10,0,0,10,10,0,0,10,0";
    let dart = "20,0,0,30,0,0,30,10,0,25,2,0,20,10,0";
    let layers = format!(
        "LayerElementMaterial: 0 {{\nMappingInformationType: \"ByPolygon\"\n\
         ReferenceInformationType: \"IndexToDirect\"\n{}}}\n\
         LayerElementUV: 0 {{\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"Direct\"\n{}}}\n",
        array("Materials", "0,1"),
        array("UV", "0.5,0.25"),
    );
    objects += &model(10, "Coat", "Mesh", "");
    objects += &geometry(11, &format!("{square},{dart}"), "0,1,2,-4,4,5,6,7,-9", &layers);
    objects += &model(20, "Hat", "Mesh", &vector("GeometricTranslation", "0,0,5"));
    objects += &geometry(21, "0,0,0,7,0,0,0,7,0", "0,1,-3", "");
    objects += &object("Deformer", 40, "", "Skin", "");
    objects += &object("Material", 30, "Red", "", &properties(&vector("DiffuseColor", "1,0,0")));
    objects += &object("Material", 31, "Wool", "", &properties(&vector("DiffuseColor", "0,0,0.5")));
    objects += &object("Texture", 32, "Wool", "", "RelativeFilename: \"maps\\wool.png\"\n");
    objects += &object("Video", 33, "Wool", "Clip", "");
    let links: String = links.iter().map(|(child, parent)| format!("C: \"OO\",{child},{parent}\n")).collect();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{}}}\n\
         Objects: {{\n{objects}}}\nConnections: {{\n{links}C: \"OP\",32,31,\"DiffuseColor\"\n}}\n",
        properties(&settings([1, 1, 2, 1, 0, 1], 1.0)),
    )
}

/// The axis and the sign of up, of the front and of the side, and the unit.
pub fn settings(axes: [i32; 6], centimetres: f64) -> String {
    let keys = ["UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis", "CoordAxisSign"];
    let axes: String = keys.iter().zip(axes).map(|(key, value)| number(key, value.into())).collect();
    axes + &number("UnitScaleFactor", centimetres)
}

/// `text`, with more properties on the node or material `name`.
#[track_caller]
pub fn with(text: &str, name: &str, added: &str) -> String {
    let opening = "Properties70: {\n";
    let start = text.find(&format!("::{name}\"")).unwrap();
    let at = start + text[start..].find(opening).unwrap() + opening.len();
    [&text[..at], added, &text[at..]].concat()
}

/// `text`, with [`PNG`] as its texture's content.
pub fn embedding(text: &str) -> String {
    text.replace("\"Clip\" {\n", "\"Clip\" {\nContent: ,\n\"iVBORy4u\"\n")
}

pub fn vector(key: &str, value: &str) -> String {
    format!("P: \"{key}\", \"Vector3D\", \"Vector\", \"\",{value}\n")
}

pub fn number(key: &str, value: f64) -> String {
    format!("P: \"{key}\", \"double\", \"Number\", \"\",{value}\n")
}

pub fn array(key: &str, values: &str) -> String {
    format!("{key}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

pub fn object(class: &str, id: usize, name: &str, kind: &str, body: &str) -> String {
    format!("{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}}}\n")
}

pub fn properties(lines: &str) -> String {
    format!("Properties70: {{\n{lines}}}\n")
}

/// `text`, with more objects and with links from children to parents.
pub fn adding(text: &str, objects: &str, links: impl IntoIterator<Item = (usize, usize)>) -> String {
    let links: String = links.into_iter().map(|(child, parent)| format!("C: \"OO\",{child},{parent}\n")).collect();
    text.replace("}\nConnections: {\n", &format!("{objects}}}\nConnections: {{\n{links}"))
}

pub fn model(id: usize, name: &str, kind: &str, lines: &str) -> String {
    object("Model", id, name, kind, &properties(lines))
}

pub fn geometry(id: usize, points: &str, corners: &str, layers: &str) -> String {
    object("Geometry", id, "", "Mesh", &(array("Vertices", points) + &array("PolygonVertexIndex", corners) + layers))
}

fn cluster(id: usize, points: &str, weights: &str, offset: &str) -> String {
    let matrix = |key, offset| array(key, &format!("1,0,0,0,0,1,0,0,0,0,1,0,{offset},1"));
    let bound = offset.replace('-', "");
    let arrays = [
        array("Indexes", points),
        array("Weights", weights),
        matrix("Transform", offset),
        matrix("TransformLink", &bound),
    ];
    object("Deformer", id, "", "Cluster", &arrays.concat())
}

/// A mesh, and the description that it is bound to.
pub struct Drawn {
    pub mesh: Mesh,
    pub description: Description,
}

impl Drawn {
    /// Each vertex's position and normal, skinned at rest.
    pub fn at_rest(&self) -> Vec<(DVec3, DVec3)> {
        let nodes = &self.description.nodes;
        let matrices: Vec<DMat4> = Vec::from_iter(self.description.skin_joints.iter().map(|joint| {
            let lineage = std::iter::successors(Some(joint.node), |&node| nodes[node].parent);
            let world = lineage.fold(DAffine3::IDENTITY, |below, node| nodes[node].rest.affine() * below);
            let [x, y, z] = joint.inverse_bind.map(|row| row.map(f64::from));
            world * DMat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose()
        }));
        let skinned = |vertex: &Vertex| {
            let shares = vertex.joints.iter().zip(vertex.weights);
            let matrix: DMat4 = shares.map(|(&joint, weight)| matrices[joint as usize] * f64::from(weight)).sum();
            let [position, normal] = [vertex.position, vertex.normal].map(|part| Vec3::from(part).as_dvec3());
            ((matrix * position.extend(1.0)).truncate(), (matrix * normal.extend(0.0)).truncate().normalize())
        };
        self.mesh.vertices.iter().map(skinned).collect()
    }

    /// Each triangle's area at rest, along the side from which it is anticlockwise.
    pub fn areas(&self) -> Vec<DVec3> {
        let rest = self.at_rest();
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a) / 2.0;
        self.mesh.indices.as_chunks().0.iter().map(|corners| area(corners.map(|at| rest[at as usize].0))).collect()
    }

    /// Every triangle's winding and normals point along `front`.
    #[track_caller]
    pub fn assert_faces(&self, front: DVec3) {
        let normals = self.at_rest().into_iter().map(|(_, normal)| normal);
        for direction in self.areas().into_iter().map(DVec3::normalize).chain(normals) {
            assert!(direction.abs_diff_eq(front, 1e-4), "{direction} is not {front}");
        }
    }

    pub fn has_vertex_at(&self, place: [f64; 3]) -> bool {
        self.at_rest().iter().any(|(position, _)| position.abs_diff_eq(place.into(), 1e-5))
    }

    /// The names of a vertex's joints.
    pub fn bones(&self, vertex: &Vertex) -> [&str; 4] {
        vertex.joints.map(|joint| &*self.description.nodes[self.description.skin_joints[joint as usize].node].name)
    }

    /// All that a renderer relies on.
    #[track_caller]
    pub fn assert_sound(&self) {
        let Self { mesh, description } = self;
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
        assert!(mesh.parts.iter().all(|part| part.material.image.is_none_or(|image| image < mesh.images.len())));
        assert!(mesh.parts.iter().flat_map(|part| part.material.base_color).all(f32::is_finite));
        for vertex in &mesh.vertices {
            assert!(vertex.position.iter().chain(&vertex.normal).chain(&vertex.uv).all(|part| part.is_finite()));
            assert!((vertex.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{vertex:?}");
            assert!(vertex.joints.iter().all(|&joint| (joint as usize) < description.skin_joints.len()));
        }
    }
}

pub fn draw(path: impl AsRef<std::path::Path>) -> Drawn {
    let mut description = tassel_import::load(&path).unwrap().description;
    let mesh = tassel_import::mesh::load(&path, &mut description, &Default::default()).unwrap();
    let drawn = Drawn { mesh, description };
    drawn.assert_sound();
    drawn
}

pub fn draw_bytes(bytes: impl AsRef<[u8]>) -> tassel_import::Result<Drawn> {
    let options = Default::default();
    let mut description = tassel_import::load_bytes("memory", bytes.as_ref(), &options)?.description;
    let mesh = tassel_import::mesh::load_bytes("memory", bytes.as_ref(), &mut description, &options)?;
    let drawn = Drawn { mesh, description };
    drawn.assert_sound();
    Ok(drawn)
}
