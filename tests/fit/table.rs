//! Our springs against those of the measured table, which another program fitted to the same PhysBones.

use std::collections::BTreeMap;

use tassel_testing::report;

use super::fitted;
use crate::physbones::measured_motion::{Row, figures, rows, table};
use crate::scene::*;

fn family(row: &Row) -> String {
    let gravity = if row.number("gravity") == 0.0 { "without" } else { "with" };
    format!("{} {}, {gravity} gravity", row.0["integration"], row.0["version"])
}

#[test]
fn fitted_springs_are_closer_than_the_measured_tables() {
    let table = table();
    let mut rows = rows(&table);
    rows.retain(|row| row.0["against"] == "vrm");
    let mut twins = BTreeMap::new();
    let ours = figures(Backend::Cpu, &rows, &mut |row, direction| {
        let chain = row.chain(direction);
        twins.entry(format!("{chain:?}")).or_insert_with(|| fitted(&chain).description).clone()
    });

    let mut families: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
    for (row, ours) in rows.iter().zip(ours) {
        for name in ["all".into(), family(row)] {
            families.entry(name).or_default().push([ours, row.number("degrees").into()]);
        }
    }
    for (name, pairs) in families {
        let [ours, theirs] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
        let won = pairs.iter().filter(|[ours, theirs]| ours < theirs).count();
        report(format!("{name}: {ours:.2}° against {theirs:.2}°, and closer in {won} of {} rows", pairs.len()));
        if name == "all" {
            assert!(ours < 0.7 * theirs && 3 * won > 2 * pairs.len());
        }
        // Some of the table's springs were tuned on the very motions that measure them.
        assert!(ours < 1.2 * theirs, "{name}");
    }
}
