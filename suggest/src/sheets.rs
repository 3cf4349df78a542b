//! Makes sheets of the skirts and capes, the model's own and the proposed alike.

use tassel_model::description::Description;
use tassel_model::sheets::body::Region;
use tassel_model::sheets::find_sheets;

use crate::colliders::free_name;
use crate::suggestion::Suggestion;
use crate::survey::Survey;

pub fn propose(survey: &Survey, suggestion: &mut Suggestion) {
    let Suggestion { description, reasons } = suggestion;
    // A fitted trunk fills the waistband. Inside a sheet it would puff that out, so the search must not see it.
    let proposed = survey.description.colliders.len()..description.colliders.len();
    let on_trunk: Vec<usize> =
        proposed.filter(|&index| survey.region(description.colliders[index].node) == Some(Region::Trunk)).collect();
    let enable = |description: &mut Description, enabled| {
        on_trunk.iter().for_each(|&index| description.colliders[index].enabled = enabled);
    };
    enable(description, false);
    let report = find_sheets(description);
    enable(description, true);

    for found in report.found {
        for index in found.added_colliders {
            let name = std::mem::take(&mut description.colliders[index].name);
            description.colliders[index].name = free_name(description, &name.replace(" for sheets", ".inner"));
            reasons.colliders.insert(index, "A leg for the sheet, which no other collider fits inside.".into());
        }
        let notes: String = found.notes.iter().map(|note| format!("; {note}")).collect();
        reasons
            .sheets
            .insert(found.sheet, format!("One surface, so that no leg slips through: {}{notes}.", found.reason));
    }
}
