//! Makes sheets of the skirts and capes, the model's own and the proposed alike.

use tassel_model::description::Description;
use tassel_model::sheets::body::Region;
use tassel_model::sheets::find_sheets;

use crate::colliders::free_name;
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

    for found in report.found {
        for index in found.added_colliders {
            let name = std::mem::take(&mut description.colliders[index].name);
            description.colliders[index].name = free_name(description, &name.replace(" for sheets", ".inner"));
            reasons.colliders.insert(index, "A leg for the sheet, which no other collider fits inside.".into());
        }
        let thickness = &mut description.sheets[found.sheet].thickness;
        *thickness = rounded_down(f64::from(*thickness), survey.grain()) as f32;
        let notes: String = found.notes.iter().map(|note| format!("; {note}")).collect();
        reasons
            .sheets
            .insert(found.sheet, format!("One surface, so that no leg slips through: {}{notes}.", found.reason));
    }
}
