//! Makes sheets of the skirts and capes, the model's own and the proposed alike.

use glam::DVec3;
use tassel_model::description::Description;
use tassel_model::sheets::body::Region;
use tassel_model::sheets::find_sheets;

use crate::capsule::Capsule;
use crate::colliders::{free_name, panel_points};
use crate::groups::Group;
use crate::kind::Kind;
use crate::numbers::rounded_down;
use crate::suggestion::Suggestion;
use crate::survey::Survey;

pub fn propose(survey: &Survey, groups: &[Group], suggestion: &mut Suggestion) {
    let Suggestion { description, reasons } = suggestion;
    // The search takes in colliders that stick out a little, and those would puff a sheet out. So of the proposed ones
    // it sees only legs that a whole garment starts clear of. It makes slimmer ones where it has none.
    let is_under = |group: &Group, index: usize| {
        let lists =
            |root| description.physbones.iter().any(|bone| bone.root == root && bone.colliders.contains(&index));
        matches!(group.kind, Kind::Skirt | Kind::Cape) && group.strands.iter().all(|strand| lists(strand.root))
    };
    let is_leg =
        |index: usize| matches!(survey.region(description.colliders[index].node), Some(Region::Thigh | Region::Shin));
    let proposed = survey.description.colliders.len()..description.colliders.len();
    let hidden: Vec<usize> =
        proposed.filter(|&index| !is_leg(index) || !groups.iter().any(|group| is_under(group, index))).collect();
    let enable = |description: &mut Description, enabled| {
        hidden.iter().for_each(|&index| description.colliders[index].enabled = enabled);
    };
    enable(description, false);
    let report = find_sheets(description);
    enable(description, true);

    let panels = panel_points(survey, groups);
    for found in report.found {
        for index in found.added_colliders {
            let name = std::mem::take(&mut description.colliders[index].name);
            description.colliders[index].name = free_name(description, &name.replace(" for sheets", ".inner"));
            reasons.colliders.insert(index, "A leg for the sheet, which no other collider fits inside.".into());
        }
        description.sheets[found.sheet].thickness = thickness(survey, description, found.sheet, &panels);
        // The thickness has changed since the search told of it.
        let notes: String =
            found.notes.iter().filter(|note| !note.contains(" cm thick")).map(|note| format!("; {note}")).collect();
        reasons
            .sheets
            .insert(found.sheet, format!("One surface, so that no leg slips through: {}{notes}.", found.reason));
    }
}

/// The sheet's thickness, or as much of it as `panels` have room for.
fn thickness(survey: &Survey, description: &Description, sheet: usize, panels: &[DVec3]) -> f32 {
    let sheet = &description.sheets[sheet];
    let legs = sheet.colliders.iter().filter_map(|&index| Capsule::of(&description.colliders[index], &survey.tree));
    let rooms = legs.flat_map(|leg| panels.iter().map(move |&point| leg.distance(point)));
    let thickness = f64::from(sheet.thickness);
    rounded_down(rooms.fold(thickness, f64::min).max(thickness / 3.0), survey.grain()) as f32
}
