//! A licence is never widened.

use serde_json::{Value, json};

use super::support::*;

fn meta(written: &Written) -> &Value {
    &written.json["extensions"]["VRMC_vrm"]["meta"]
}

fn strictest() -> Value {
    json!({
        "licenseUrl": "https://vrm.dev/licenses/1.0/",
        "avatarPermission": "onlyAuthor",
        "allowExcessivelyViolentUsage": false,
        "allowExcessivelySexualUsage": false,
        "commercialUsage": "personalNonProfit",
        "allowPoliticalOrReligiousUsage": false,
        "allowAntisocialOrHateUsage": false,
        "creditNotation": "required",
        "allowRedistribution": false,
        "modification": "prohibited",
    })
}

#[test]
fn a_model_without_a_licence_gets_the_strictest() {
    for mut model in [bare(), avatar(), version_0(json!({}))] {
        model["asset"]["copyright"] = "© Ann".into();
        let written = export(&model);
        assert_has(meta(&written), strictest());
        assert_has(meta(&written), json!({ "name": "model", "authors": ["Unknown"], "copyrightInformation": "© Ann" }));
        assert_said(&written.file.warnings, &["strictest"]);
        assert_said(&written.file.warnings, &["no author"]);
    }
}

#[test]
fn authors_can_be_given_but_not_replaced() {
    let named = |model: &Value| {
        export_with(model, |_, options| (options.name, options.authors) = (Some("Fay".into()), vec!["Bo".into()]))
    };
    assert_has(meta(&named(&bare())), json!({ "name": "Fay", "authors": ["Bo"] }));

    let mut model = avatar();
    let mut terms = json!({ "name": "Old", "authors": ["Ann"], "licenseUrl": "https://vrm.dev/licenses/1.0/" });
    terms["allowRedistribution"] = true.into();
    model["extensions"]["VRMC_vrm"]["meta"] = terms.clone();
    let written = named(&model);
    terms["name"] = "Fay".into();
    assert_eq!(*meta(&written), terms);
    assert_said(&written.file.warnings, &["Ann", "not replaced"]);
}

#[test]
fn a_vrm_that_is_no_humanoid_keeps_its_licence() {
    let mut model = lock();
    model["extensions"] = json!({ "VRM": { "meta": { "author": "Ann", "licenseName": "CC0" } } });
    let written = export(&model);
    assert_has(meta(&written), json!({ "authors": ["Ann"], "creditNotation": "unnecessary" }));
    assert_said(&written.file.warnings, &["no humanoid"]);
}

#[test]
fn the_terms_of_version_0_allow_no_more_than_they_did() {
    let migrated = |old: Value| meta(&export(&version_0(json!({ "meta": old })))).clone();
    let closed = json!({
        "allowedUserName": "OnlyAuthor",
        "violentUssageName": "Disallow",
        "commercialUssageName": "Disallow",
        "licenseName": "Redistribution_Prohibited",
    });
    assert_has(&migrated(closed), strictest());
    assert_has(&migrated(json!({ "allowedUserName": "Anyone", "licenseName": "Other" })), strictest());

    for (licence, page, commercial, modification) in [
        ("CC_BY", "by", "personalProfit", "allowModificationRedistribution"),
        ("CC_BY_NC_SA", "by-nc-sa", "personalNonProfit", "allowModification"),
        ("CC_BY_ND", "by-nd", "personalProfit", "prohibited"),
    ] {
        let old = json!({ "licenseName": licence, "commercialUssageName": "Allow", "sexualUssageName": "Allow" });
        let new = json!({
            "otherLicenseUrl": format!("https://creativecommons.org/licenses/{page}/4.0/"),
            "commercialUsage": commercial,
            "modification": modification,
            "allowRedistribution": true,
            "creditNotation": "required",
            "allowExcessivelySexualUsage": true,
            "allowExcessivelyViolentUsage": false,
        });
        assert_has(&migrated(old), new);
    }

    let old = json!({
        "allowedUserName": "ExplicitlyLicensedPerson",
        "otherLicenseUrl": "https://example.com/a",
        "otherPermissionUrl": "https://example.com/b",
    });
    let new = json!({
        "avatarPermission": "onlySeparatelyLicensedPerson",
        "otherLicenseUrl": "https://example.com/a",
        "thirdPartyLicenses": "These terms apply too: https://example.com/b",
    });
    assert_has(&migrated(old), new);
}
