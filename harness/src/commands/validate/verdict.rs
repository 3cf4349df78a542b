//! Whether a back end agrees with the reference, and the table that shows it.

use std::io::Write;

use anyhow::Result;

use super::errors::{Errors, ONE_TICK_LIMIT, TAILS_PER_OUTLIER, TAILS_PER_STRAY, WHOLE_RUN_LIMIT};
use super::probes::ErrorsByKind;
use crate::backend::OpenBackend;
use crate::output::printable;

#[derive(Default)]
pub struct Comparison {
    pub one_tick: ErrorsByKind,
    pub whole_run: ErrorsByKind,
}

struct Row<'a> {
    title: &'static str,
    errors: &'a Errors,
    passes: bool,
    limit: f64,
    past_limit: u64,
    allowed: u64,
}

impl Comparison {
    fn rows(&self) -> [Row<'_>; 4] {
        [
            Row::one_tick("one tick, tails", &self.one_tick.tails),
            Row::whole_run("whole run, tails", &self.whole_run.tails),
            Row::one_tick("one tick, posed nodes", &self.one_tick.posed),
            Row::whole_run("whole run, posed nodes", &self.whole_run.posed),
        ]
    }

    pub fn agrees(&self) -> bool {
        self.rows().iter().all(|row| row.passes)
    }

    pub fn write(&self, out: &mut impl Write, backend: &OpenBackend) -> Result<()> {
        writeln!(out, "\n{backend} {} with the reference", if self.agrees() { "agrees" } else { "DISAGREES" })?;
        let columns = ["50%", "99%", "99.9%", "worst", "limit"].map(|title| format!("{title:>10}")).concat();
        writeln!(out, "  {:<28}{columns}  past the limit", "error in mm")?;
        let rows = self.rows().into_iter().filter(|row| row.errors.count > 0).collect::<Vec<_>>();
        for Row { title, errors, passes, limit, past_limit, allowed } in &rows {
            let [median, high, higher] = [0.5, 0.99, 0.999].map(|share| errors.percentile(share));
            let figures = [median, high, higher, errors.worst, *limit].map(|error| format!(" {:>9.4}", error * 1e3));
            let mark = if *passes { "ok" } else { "FAIL" };
            let figures = figures.concat();
            writeln!(out, "  {mark:<5}{title:<23}{figures}  {past_limit} of {} ({allowed} allowed)", errors.count)?;
        }
        for Row { title, errors, .. } in &rows {
            writeln!(out, "  worst of {title}: {}", printable(&errors.worst_place))?;
        }
        for (error, place) in self.one_tick.tails.outliers.iter().chain(&self.one_tick.posed.outliers) {
            writeln!(out, "  one-tick outlier of {:.4} mm: {}", error * 1e3, printable(place))?;
        }
        let too_far = self.one_tick.tails.past_any_jump + self.one_tick.posed.past_any_jump;
        if too_far > 0 {
            writeln!(
                out,
                "  one-tick outliers that are further off than their chains can swing: {too_far} (0 allowed)"
            )?;
        }
        Ok(())
    }
}

impl<'a> Row<'a> {
    fn one_tick(title: &'static str, errors: &'a Errors) -> Self {
        let past_limit = errors.past_one_tick_limit;
        let allowed = errors.count / TAILS_PER_OUTLIER;
        Self { title, errors, passes: errors.passes_one_tick(), limit: ONE_TICK_LIMIT, past_limit, allowed }
    }

    fn whole_run(title: &'static str, errors: &'a Errors) -> Self {
        let past_limit = errors.past_whole_run_limit;
        let allowed = errors.count / TAILS_PER_STRAY;
        Self { title, errors, passes: errors.passes_whole_run(), limit: WHOLE_RUN_LIMIT, past_limit, allowed }
    }
}
