//! The name, the authors and the licence that every VRM needs.

use std::path::Path;

use serde_json::{Value, json};
use tassel_model::message::listed;

use super::document::{compact, extension, items, object, text};
use super::options::ExportOptions;

/// The only licence document that VRM 1.0 has. The other members choose among its terms.
pub(super) const LICENSE_URL: &str = "https://vrm.dev/licenses/1.0/";
const NO_AUTHOR: &str = "Unknown";

/// The terms that allow the least. They are the format's defaults too, so filling them in never changes a licence.
fn strictest() -> [(&'static str, Value); 10] {
    [
        ("licenseUrl", LICENSE_URL.into()),
        ("avatarPermission", "onlyAuthor".into()),
        ("allowExcessivelyViolentUsage", false.into()),
        ("allowExcessivelySexualUsage", false.into()),
        ("commercialUsage", "personalNonProfit".into()),
        ("allowPoliticalOrReligiousUsage", false.into()),
        ("allowAntisocialOrHateUsage", false.into()),
        ("creditNotation", "required".into()),
        ("allowRedistribution", false.into()),
        ("modification", "prohibited".into()),
    ]
}

/// Adds what the meta lacks.
pub(super) fn complete(document: &mut Value, file: &Path, options: &ExportOptions, warnings: &mut Vec<String>) {
    let credits = credits(&document["asset"]);
    let vrm = extension(document, "VRMC_vrm");
    if !vrm["meta"].is_object() {
        vrm["meta"] = credits;
    }
    let meta = object(vrm, "meta");

    if let Some(name) = options.name.as_deref().filter(|name| !name.trim().is_empty()) {
        meta["name"] = name.into();
    } else if text(&meta["name"]).is_none() {
        meta["name"] = file.file_stem().map_or("Model".into(), |stem| stem.to_string_lossy()).into();
    }

    let given: Vec<&str> = options.authors.iter().map(String::as_str).filter(|name| !name.trim().is_empty()).collect();
    let named = items(&meta["authors"]).iter().chain([&meta["authors"]]).filter_map(text);
    let named: Vec<String> = named.filter(|&name| name != NO_AUTHOR).map(String::from).collect();
    if !named.is_empty() {
        // Many terms favour the author, so another would widen the licence.
        if !given.is_empty() && given != named {
            warnings.push(format!("it is by {}, and a model's authors are not replaced", listed(&named)));
        }
        if !meta["authors"].is_array() {
            meta["authors"] = named.into();
        }
    } else if given.is_empty() {
        warnings
            .push(format!("it names no author, and a VRM needs one, so it is by {NO_AUTHOR:?}: --author gives one"));
        meta["authors"] = json!([NO_AUTHOR]);
    } else {
        meta["authors"] = given.into();
    }

    if text(&meta["licenseUrl"]).is_some() {
        return;
    }
    if strictest().iter().all(|(key, _)| meta[key].is_null()) {
        warnings.push(
            "it has no VRM licence, so it gets the strictest: only its author may wear it, not for profit, and nobody \
             may change it or pass it on"
                .into(),
        );
    }
    meta["licenseUrl"] = Value::Null;
    for (key, value) in strictest() {
        if meta[key].is_null() {
            meta[key] = value;
        }
    }
}

/// What a plain glTF says of its makers: its copyright, and the extras that model sites add.
fn credits(asset: &Value) -> Value {
    let extra = |key| text(&asset["extras"][key]);
    compact(json!({
        "name": extra("title"),
        "authors": Vec::from_iter(extra("author")),
        "copyrightInformation": text(&asset["copyright"]),
        "references": Vec::from_iter(extra("source")),
        "thirdPartyLicenses": extra("license"),
    }))
}
