//! Writes a prefab instance's override into an object's fields.

use super::yaml::{Kind, Yaml};

/// No field that is read lies deeper, or has more siblings.
const MAX_PATH_PARTS: usize = 12;
const MAX_MEMBERS: usize = 256;

/// The field at a path such as `pullCurve.m_Curve.Array.data[1].time`. Fields that an older source lacks are made.
///
/// `None` for an item past the end of its list: Unity keeps such overrides, and ignores them.
pub(super) fn field_at<'a>(fields: &'a mut Yaml, path: &str) -> Option<&'a mut Yaml> {
    if path.split('.').count() > MAX_PATH_PARTS {
        return None;
    }
    path.split('.').filter(|&part| part != "Array").try_fold(fields, |field, part| {
        if let Some(index) = part.strip_prefix("data[") {
            let Kind::List(items) = &mut field.kind else { return None };
            return items.get_mut(index.strip_suffix(']')?.parse::<usize>().ok()?);
        }
        if field.text() == Some("") {
            field.kind = Kind::Map(Vec::new());
        }
        let Kind::Map(members) = &mut field.kind else { return None };
        let known = members.iter().take(MAX_MEMBERS).position(|(key, _)| key == part);
        if known.is_none() && members.len() < MAX_MEMBERS {
            members.push((part.into(), Yaml::new(Kind::Text(String::new()), field.line)));
            return members.last_mut().map(|(_, member)| member);
        }
        Some(&mut members[known?].1)
    })
}

/// What fills a list as it grows: as in Unity, its last item.
pub(super) fn filler(list: &Yaml) -> Yaml {
    list.items().last().cloned().unwrap_or(Yaml::new(Kind::Text(String::new()), list.line))
}

pub(super) fn resize(list: &mut Yaml, length: usize, filler: Yaml) {
    match &mut list.kind {
        Kind::List(items) => items.resize(length, filler),
        kind => *kind = Kind::List(vec![filler; length]),
    }
}
