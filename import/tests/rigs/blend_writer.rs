//! Writes a small `.blend`, as any kind of machine and version would.

/// The names of types, with the sizes of those that are no structs.
const TYPES: [(&str, usize); 8] = [
    ("char", 1),
    ("short", 2),
    ("float", 4),
    ("ID", 0),
    ("Object", 0),
    ("bArmature", 0),
    ("Bone", 0),
    ("bConstraint", 0),
];
const STRUCTS: [(&str, &[(&str, &str)]); 5] = [
    ("ID", &[("char", "name[16]")]),
    (
        "Object",
        &[
            ("ID", "id"),
            ("Object", "*parent"),
            ("bArmature", "*data"),
            ("short", "type"),
            ("short", "rotmode"),
            ("float", "loc[3]"),
            ("float", "dloc[3]"),
            ("float", "rot[3]"),
            ("float", "drot[3]"),
            ("float", "size[3]"),
        ],
    ),
    ("bArmature", &[("ID", "id")]),
    ("Bone", &[("Bone", "*parent"), ("char", "name[16]"), ("float", "arm_mat[4][4]"), ("float", "length")]),
    ("bConstraint", &[("short", "type")]),
];

/// An armature object `Rig` at (1, 2, 3), a quarter turn about Z, with the bones `Upper` and `Lower` along its X.
#[derive(Clone, Copy)]
pub struct Blend {
    pub header: &'static str,
    pub object_type: u64,
    /// The address of `Upper`'s parent. `Lower` is at 4.
    pub upper_parent: u64,
    pub lower_x: f32,
    pub constraints: usize,
}

impl Blend {
    pub const USUAL: Self =
        Self { header: "BLENDER-v293", object_type: 25, upper_parent: 0, lower_x: 0.5, constraints: 0 };

    pub fn bytes(self) -> Vec<u8> {
        let placement = [[1.0, 2.0, 3.0], [0.0; 3], [0.0, 0.0, std::f32::consts::FRAC_PI_2], [0.0; 3], [1.0; 3]];
        let object = [
            name("OBRig"),
            self.pointer(0),
            self.pointer(2),
            self.number(self.object_type, 2),
            self.number(1, 2),
            self.floats(placement.as_flattened()),
        ];
        let bone = |parent, label, x| {
            let matrix = glam::Mat4::from_translation(glam::Vec3::X * x).to_cols_array();
            [self.pointer(parent), name(label), self.floats(&matrix), self.floats(&[0.5])].concat()
        };
        [
            self.header.into(),
            self.block(b"OB\0\0", 1, 1, object.concat()),
            self.block(b"DATA", 6, 4, self.number(1, 2)).repeat(self.constraints),
            self.block(b"AR\0\0", 2, 2, name("ARRig")),
            self.block(b"DATA", 3, 3, bone(self.upper_parent, "Upper", 0.0)),
            self.block(b"DATA", 4, 3, bone(3, "Lower", self.lower_x)),
            self.block(b"DNA1", 5, 0, self.catalogue()),
            self.block(b"ENDB", 0, 0, Vec::new()),
        ]
        .concat()
    }

    fn number(self, value: u64, size: usize) -> Vec<u8> {
        if self.header.contains('V') {
            value.to_be_bytes()[8 - size..].into()
        } else {
            value.to_le_bytes()[..size].into()
        }
    }

    fn pointer(self, address: u64) -> Vec<u8> {
        self.number(address, if self.header.contains('_') { 4 } else { 8 })
    }

    fn floats(self, values: &[f32]) -> Vec<u8> {
        values.iter().flat_map(|value| self.number(value.to_bits().into(), 4)).collect()
    }

    fn block(self, code: &[u8; 4], address: u64, layout: u64, data: Vec<u8>) -> Vec<u8> {
        let (size, address, layout) = (data.len() as u64, self.pointer(address), self.number(layout, 4));
        if self.header.len() == 17 {
            [code.into(), layout, address, self.number(size, 8), self.number(1, 8), data].concat()
        } else {
            [code.into(), self.number(size, 4), address, layout, self.number(1, 4), data].concat()
        }
    }

    fn catalogue(self) -> Vec<u8> {
        let short = |value: usize| self.number(value as u64, 2);
        let type_index = |name| short(TYPES.iter().position(|&(own, _)| own == name).unwrap());
        let strings = |list: Vec<&str>| [self.number(list.len() as u64, 4), (list.join("\0") + "\0").into()].concat();
        let (mut declarations, mut structs) = (Vec::new(), self.number(STRUCTS.len() as u64, 4));
        for (name, fields) in STRUCTS {
            structs.extend([type_index(name), short(fields.len())].concat());
            for &(kind, declaration) in fields {
                structs.extend([type_index(kind), short(declarations.len())].concat());
                declarations.push(declaration);
            }
        }
        let sizes = TYPES.iter().flat_map(|&(name, size)| short(if name == "ID" { 16 } else { size })).collect();
        let types = strings(TYPES.map(|(name, _)| name).into());
        let mut catalogue = Vec::new();
        for (tag, section) in [("SDNANAME", strings(declarations)), ("TYPE", types), ("TLEN", sizes), ("STRC", structs)]
        {
            catalogue.extend(tag.bytes().chain(section));
            catalogue.resize(catalogue.len().next_multiple_of(4), 0);
        }
        catalogue
    }
}

fn name(text: &str) -> Vec<u8> {
    format!("{text:\0<16}").into()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// As Blender writes it: several frames, and then one that is to be skipped.
pub fn zstandard(bytes: &[u8]) -> Vec<u8> {
    let frame = |chunk| ruzstd::encoding::compress_to_vec(chunk, ruzstd::encoding::CompressionLevel::Fastest);
    bytes.chunks(400).flat_map(frame).chain([0x5E, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 7, 7]).collect()
}
