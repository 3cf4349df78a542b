//! WGSL has no enums, so these checks stand in for an exhaustive `match`.

use std::collections::BTreeSet;

use super::{Kernel, LAYOUT, Visibility};

fn all_sources() -> String {
    Kernel::ALL.map(|kernel| kernel.source(Visibility::Plain)).concat()
}

/// The enum of a name such as `ShapeKind_Sphere`. A field's offset, such as `Task_kind`, has none.
fn enum_of(name: &str) -> Option<&str> {
    let is_camel_case = |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let (owner, member) = name.split_once('_')?;
    (is_camel_case(owner) && is_camel_case(member)).then_some(owner)
}

fn variants_in(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|name| enum_of(name).is_some())
        .collect()
}

fn without_comments(source: &str) -> String {
    source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code)).collect::<Vec<_>>().join("\n")
}

/// For each `switch`, the text of its cases without their bodies.
fn cases_of_switches(code: &str) -> Vec<String> {
    let cases_of = |after_keyword: &str| {
        let mut cases = String::new();
        let mut depth = 0;
        for letter in after_keyword.chars() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                _ if depth == 1 => cases.push(letter),
                _ => {}
            }
        }
        cases
    };
    code.match_indices("switch ").map(|(start, _)| cases_of(&code[start..])).collect()
}

/// The variants that some `switch` on their enum does not name.
fn missing_variants(source: &str) -> BTreeSet<&'static str> {
    let mut missing = BTreeSet::new();
    for cases in cases_of_switches(&without_comments(source)) {
        let named = variants_in(&cases);
        let is_switched_on = |variant: &str| named.iter().any(|name| enum_of(name) == enum_of(variant));
        missing.extend(variants_in(LAYOUT).into_iter().filter(|name| is_switched_on(name) && !named.contains(name)));
    }
    missing
}

#[test]
fn every_switch_names_every_variant_of_its_enum() {
    let source = all_sources();
    assert_eq!(missing_variants(&source), BTreeSet::new());
    let cases = cases_of_switches(&without_comments(&source)).concat();
    assert_eq!(variants_in(&cases), variants_in(LAYOUT), "every enum has a switch");
}

#[test]
fn a_variant_that_is_left_to_the_default_is_noticed() {
    let source = "switch kind { case ShapeKind_Sphere, ShapeKind_Plane, default: { kind = ShapeKind_Capsule; } }";
    assert_eq!(missing_variants(source), BTreeSet::from(["ShapeKind_Capsule", "ShapeKind_TaperedCapsule"]));
}

#[test]
fn no_variants_are_ordered_and_only_a_switch_tells_shapes_apart() {
    let code = without_comments(&all_sources());
    for variant in variants_in(LAYOUT) {
        let equalities: &[&str] = if enum_of(variant) == Some("ShapeKind") { &["==", "!="] } else { &[] };
        for operator in ["<", "<=", ">", ">="].iter().chain(equalities) {
            for comparison in [format!(" {operator} {variant}"), format!("{variant} {operator} ")] {
                assert!(!code.contains(&comparison), "a shader has `{comparison}`");
            }
        }
    }
}
