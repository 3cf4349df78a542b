//! Generates `layout.wgsl`: the shared constants, and a struct and its loaders for each record.

use std::collections::BTreeSet;
use std::fmt::Write;

use tassel_core::layout::*;

use super::{avatar, packet, pose, tables};
use crate::layout::*;

/// Where kernels find a record, which decides the functions that it gets.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// `read_`.
    Constants,
    /// `read_`, for a plain record that is interleaved as a row is.
    Cells,
    /// `packet_`.
    Packet,
    /// `load_` and `store_`.
    State,
    /// `shared_` and `share_`, and those of the state, which they spill into.
    Workgroup,
    /// `decode_` and `encode_` alone.
    Hands,
}

fn records() -> Vec<(Type, &'static [Place])> {
    macro_rules! list {
        ($($places:expr => $($record:ty),*;)*) => { vec![$($((<$record>::TYPE, &$places[..]),)*)*] };
    }
    use Place::*;
    list! {
        [Constants] => DeviceTask, LinkedNodeOp, ColliderOp, ColliderRun, Cell, Involved, RowSettings, RowRates, ParameterOp;
        [Constants] => Drive, WalkOp, SkinOutput, HandOutput, SheetStep, SheetCell;
        [Constants] => LayerTables, Channel, Keys, ModifierLane, Constraint, Twist, TwistedBone;
        [Cells] => CellLinks;
        [Constants, State] => RowGeometry;
        [Constants, Packet] => PackedShape;
        [Packet] => RigidMotion, Nearby, NearbyParts, GrabOp;
        [State] => Progress, LocalTransform, RowState, PhysBoneState, RowHold, RowRest, RowGoal, RowLead, RigidNode;
        [State] => GrabLimb, ParameterValues, RowCalm, SheetStrand, SheetPanel;
        [Workgroup] => ModelTransform, NodeLink, SharedCollider, HandPart, HandState;
        [Workgroup, Packet] => PreviousCore;
        [Workgroup, Packet] => [[f32; 4]; 3];
        [Hands] => HandBounds;
    }
}

fn name_of(of: Type) -> String {
    match of {
        Type::Unsigned => "u32".into(),
        Type::Float | Type::Lanes => "f32".into(),
        Type::Array(Type::Array(_, 4), 3) => "Affine".into(),
        Type::Array(Type::Array(_, rows), columns) => format!("mat{columns}x{rows}<f32>"),
        Type::Array(_, count) => format!("vec{count}<f32>"),
        Type::Record(name, _) => name.into(),
    }
}

/// The words of one lane.
fn words_of(of: Type) -> usize {
    if of.is_row() { of.words() / LANES } else { of.words() }
}

fn quads_of(of: Type) -> usize {
    words_of(of).div_ceil(4)
}

/// A record's fields with their first words, without its padding.
fn fields_of(of: Type) -> Vec<(&'static str, Type, usize)> {
    let Type::Record(_, fields) = of else { return Vec::new() };
    let placed = fields.iter().scan(0, |end, &(name, field)| {
        *end += words_of(field);
        Some((name, field, *end - words_of(field)))
    });
    placed.filter(|field| !field.0.starts_with('_')).collect()
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// The value that starts at `word`, given the expression of each `quad`.
fn decoded(of: Type, word: usize, quad: &dyn Fn(usize) -> String) -> String {
    let components = |first: usize, count: usize| format!("{}.{}", quad(first / 4), &"xyzw"[first % 4..][..count]);
    let name = name_of(of);
    match of {
        Type::Unsigned => components(word, 1),
        Type::Float | Type::Lanes => format!("bitcast<f32>({})", components(word, 1)),
        Type::Array(&column @ Type::Array(_, rows), count) => {
            format!("{name}({})", joined((0..count).map(|index| decoded(column, word + index * rows, quad))))
        }
        Type::Array(_, count) if word % 4 + count <= 4 => format!("bitcast<{name}>({})", components(word, count)),
        Type::Array(_, count) => {
            let first = 4 - word % 4;
            format!(
                "bitcast<{name}>(vec{count}({}, {}))",
                components(word, first),
                components(word + first, count - first)
            )
        }
        Type::Record(..) => {
            let fields = fields_of(of).into_iter().map(|(_, field, start)| decoded(field, word + start, quad));
            format!("{name}({})", joined(fields))
        }
    }
}

/// Fills `words` with the expression of each word of `value`.
fn encode(of: Type, value: &str, words: &mut [String]) {
    match of {
        Type::Unsigned => words[0] = value.into(),
        Type::Float | Type::Lanes => words[0] = format!("bitcast<u32>({value})"),
        Type::Array(&item, count) => {
            (0..count)
                .for_each(|index| encode(item, &format!("{value}[{index}]"), &mut words[index * words_of(item)..]));
        }
        Type::Record(..) => {
            for (name, field, start) in fields_of(of) {
                encode(field, &format!("{value}.{name}"), &mut words[start..]);
            }
        }
    }
}

#[derive(Default)]
struct Source {
    text: String,
    declared: BTreeSet<String>,
}

macro_rules! line {
    ($source:expr, $($format:tt)*) => { writeln!($source.text, $($format)*).unwrap() };
}

impl Source {
    fn constants(&mut self) {
        let own = [packet::CONSTANTS, tables::CONSTANTS, tables::VARIANTS, pose::CONSTANTS, pose::VARIANTS].concat();
        for (name, value) in [shared_constants(), own].concat() {
            line!(self, "const {name} = {value}u;");
        }
        for (name, _, bit) in fields_of(RowMasks::TYPE) {
            line!(self, "const MASK_{} = {}u;", name.to_uppercase(), 1 << bit);
        }
        let others = vec![
            ("EVEN", tassel_model::transform::EVEN),
            ("LARGEST", tassel_model::check::LARGEST),
            ("SMALLEST_PART", tassel_core::host::avatar::SMALLEST_PART),
            ("POSE_TINY_SQUARED", tassel_animation::program::TINY_SQUARED),
            ("OPPOSITE_SQUARED", tassel_animation::program::OPPOSITE_SQUARED),
        ];
        for (name, value) in [shared_floats(), others].concat() {
            line!(self, "const {name} = {value:e}f;");
        }
    }

    /// Declares the structs that it holds too.
    fn declare(&mut self, of: Type) {
        if !matches!(of, Type::Record(..)) || !self.declared.insert(name_of(of)) {
            return;
        }
        fields_of(of).into_iter().for_each(|(_, field, _)| self.declare(field));
        let fields = fields_of(of).into_iter().map(|(name, field, _)| format!("{name}: {}", name_of(field)));
        line!(self, "\nstruct {} {{ {} }}", name_of(of), joined(fields));
    }

    fn record(&mut self, of: Type, places: &[Place]) {
        self.declare(of);
        let name = name_of(of);
        let count = quads_of(of);
        let stride = if of.is_row() || places.contains(&Place::Cells) { LANES } else { 1 };
        let address = |quad: usize| if quad == 0 { "at".into() } else { format!("at + {}u", quad * stride) };
        let each = |quad: &dyn Fn(String) -> String| joined((0..count).map(|index| quad(address(index))));
        let load = |quad: &dyn Fn(String) -> String| format!("return decode_{name}({});", each(quad));
        let store = |setter: &str| {
            let calls = (0..count).map(|index| format!("{setter}({}, quads[{index}]);", address(index)));
            format!("let quads = encode_{name}(value); {}", calls.collect::<Vec<_>>().join(" "))
        };
        let has = |wanted: &[Place]| places.iter().any(|place| wanted.contains(place));

        line!(self, "const {name}_quads = {count}u;");
        let parameters = joined((0..count).map(|quad| format!("q{quad}: vec4<u32>")));
        let value = decoded(of, 0, &|quad| format!("q{quad}"));
        line!(self, "fn decode_{name}({parameters}) -> {name} {{ return {value}; }}");
        if has(&[Place::Constants, Place::Cells]) {
            line!(self, "fn read_{name}(at: u32) -> {name} {{ {} }}", load(&|at| format!("constants[{at}]")));
        }
        if has(&[Place::Packet]) {
            line!(self, "fn packet_{name}(at: u32) -> {name} {{ {} }}", load(&|at| format!("packet[{at}]")));
        }
        if has(&[Place::State, Place::Workgroup, Place::Hands]) {
            let mut words = vec!["0u".to_string(); 4 * count];
            encode(of, "value", &mut words);
            let quads = joined(words.chunks(4).map(|quad| format!("vec4({})", quad.join(", "))));
            line!(self, "fn encode_{name}(value: {name}) -> array<vec4<u32>, {count}> {{ return array({quads}); }}");
        }
        if has(&[Place::State, Place::Workgroup]) {
            line!(self, "fn load_{name}(at: u32) -> {name} {{ {} }}", load(&|at| format!("state_quad({at})")));
            line!(self, "fn store_{name}(at: u32, value: {name}) {{ {} }}", store("set_state_quad"));
        }
        if has(&[Place::Workgroup]) {
            assert!(count <= LARGEST_SHARED as usize, "{name} is too large to share");
            let spills = format!("if at > SHARED_QUADS - {name}_quads");
            let near = load(&|at| format!("pool_quad({at})"));
            line!(
                self,
                "fn shared_{name}(at: u32) -> {name} {{ {spills} {{ return load_{name}(spilled(at)); }} {near} }}"
            );
            let far = format!("store_{name}(spilled(at), value); return;");
            line!(
                self,
                "fn share_{name}(at: u32, value: {name}) {{ {spills} {{ {far} }} {} }}",
                store("set_pool_quad")
            );
        }
    }

    /// A function for each field of a record that is copied to workgroup memory, from `word` of its array on.
    fn staged(&mut self, of: Type, prefix: &str, array: &str, word: usize) {
        for (name, field, start) in fields_of(of) {
            if matches!(field, Type::Record(..)) && field != Span::TYPE {
                self.staged(field, prefix, array, word + start);
                continue;
            }
            let value = decoded(field, word + start, &|quad| format!("{array}[me.member][{quad}]"));
            line!(self, "fn {prefix}_{name}() -> {} {{ return {value}; }}", name_of(field));
        }
    }

    /// The word offsets of a record that is written word by word.
    fn offsets(&mut self, of: Type) {
        line!(self, "\nconst {}_words = {}u;", name_of(of), words_of(of));
        for (name, _, start) in fields_of(of) {
            line!(self, "const {}_{name} = {start}u;", name_of(of));
        }
    }
}

fn wgsl_source() -> String {
    let mut source = Source::default();
    line!(source, "// Generated from the Rust layout by `TASSEL_BLESS=1 cargo test -p tassel-gpu`.\n");
    source.constants();
    source.declare(Dispatch::TYPE);
    records().into_iter().for_each(|(record, places)| source.record(record, places));
    [Status::TYPE, Tally::TYPE, ContactRecord::TYPE].into_iter().for_each(|record| source.offsets(record));

    let header = quads_of(avatar::AvatarHeader::TYPE);
    line!(source, "\nconst AvatarHeader_quads = {header}u;");
    let job = quads_of(Job::TYPE);
    line!(source, "const Job_quads = {job}u;\nconst SentPass_quads = {}u;", quads_of(SentPass::TYPE));
    line!(source, "const STAGED_PROGRESS = {}u;", job + header);
    source.staged(Job::TYPE, "job", "staged", 0);
    source.staged(AvatarHeader::TYPE, "my", "staged", 4 * job);
    source.staged(Progress::TYPE, "progress", "staged", 4 * (job + header));
    source.staged(SentPass::TYPE, "pass", "staged_pass", 0);
    source.text
}

#[test]
fn the_shaders_have_the_current_layout() {
    let current = wgsl_source();
    if std::env::var_os("TASSEL_BLESS").is_some_and(|value| value == "1") {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/src/layout.wgsl"), current).unwrap();
    }
    assert!(
        tassel_shaders::LAYOUT.lines().eq(current.lines()),
        "shaders/src/layout.wgsl is stale: run `TASSEL_BLESS=1 cargo test -p tassel-gpu`"
    );
}
