//! The meta of VRM 0.x in 1.0's terms. Where those cannot say the same, they allow less.

use serde_json::{Value, json};

use crate::export::document::{compact, index, inherit, items, text};
use crate::export::meta::LICENSE_URL;

/// The Creative Commons licences: each one's name, its page below creativecommons.org, and what it allows of changes.
/// VRM cannot say "share alike", so there it does not allow changed copies to be passed on, and the page says more.
const COMMONS: [(&str, &str, &str); 7] = [
    ("CC0", "publicdomain/zero/1.0", "allowModificationRedistribution"),
    ("CC_BY", "licenses/by/4.0", "allowModificationRedistribution"),
    ("CC_BY_NC", "licenses/by-nc/4.0", "allowModificationRedistribution"),
    ("CC_BY_SA", "licenses/by-sa/4.0", "allowModification"),
    ("CC_BY_NC_SA", "licenses/by-nc-sa/4.0", "allowModification"),
    ("CC_BY_ND", "licenses/by-nd/4.0", "prohibited"),
    ("CC_BY_NC_ND", "licenses/by-nc-nd/4.0", "prohibited"),
];

/// `None` if there is no meta to go by.
pub(super) fn meta(old: &Value, document: &Value, warnings: &mut Vec<String>) -> Option<Value> {
    old.as_object().filter(|members| !members.is_empty())?;
    let licence = text(&old["licenseName"]).unwrap_or_default();
    let commons = COMMONS.iter().find(|(name, ..)| *name == licence);
    // The format's own spelling, which some exporters correct.
    let allows = |usage: &str| {
        let answer = text(&old[format!("{usage}UssageName")]).or(text(&old[format!("{usage}UsageName")]));
        answer == Some("Allow")
    };
    let wearer = match text(&old["allowedUserName"]) {
        Some("Everyone") => "everyone",
        Some("ExplicitlyLicensedPerson") => "onlySeparatelyLicensedPerson",
        _ => "onlyAuthor",
    };
    // 0.x does not say whose profit it allows, so it is taken as a person's, as in UniVRM.
    let is_for_profit = allows("commercial") && !licence.contains("_NC");

    // 1.0 has room for one more document, so the others are named in the text beside it.
    let page = commons.map(|(_, page, _)| format!("https://creativecommons.org/{page}/"));
    let mut documents: Vec<&str> = [text(&old["otherLicenseUrl"]), text(&old["otherPermissionUrl"]), page.as_deref()]
        .into_iter()
        .flatten()
        .collect();
    documents.dedup();
    let others: Vec<String> = documents.iter().skip(1).map(|url| format!("These terms apply too: {url}")).collect();

    let texture = index(&old["texture"]).and_then(|texture| items(&document["textures"]).get(texture));
    let thumbnail = texture.and_then(|texture| index(&texture["source"]));
    warnings.push("VRM 1.0 has other licence terms than 0.x: the nearest that allow no more are written".into());
    let mut new = compact(json!({
        "name": text(&old["title"]),
        "version": text(&old["version"]),
        "authors": Vec::from_iter(text(&old["author"])),
        "contactInformation": text(&old["contactInformation"]),
        "references": Vec::from_iter(text(&old["reference"])),
        "copyrightInformation": text(&document["asset"]["copyright"]),
        "thumbnailImage": thumbnail.filter(|&image| image < items(&document["images"]).len()),
        "licenseUrl": LICENSE_URL,
        "avatarPermission": wearer,
        "allowExcessivelyViolentUsage": allows("violent"),
        "allowExcessivelySexualUsage": allows("sexual"),
        "commercialUsage": if is_for_profit { "personalProfit" } else { "personalNonProfit" },
        "allowPoliticalOrReligiousUsage": false,
        "allowAntisocialOrHateUsage": false,
        "creditNotation": if licence == "CC0" { "unnecessary" } else { "required" },
        "allowRedistribution": commons.is_some(),
        "modification": commons.map_or("prohibited", |&(.., modification)| modification),
        "otherLicenseUrl": documents.first(),
        "thirdPartyLicenses": (!others.is_empty()).then(|| others.join("\n")),
    }));
    inherit(&mut new, old, "");
    Some(new)
}
