//! `tassel setup`: a model's dynamics as a setup file, with or without proposals.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tassel::description::Description;
use tassel::import::setup::{self, Comments};
use tassel::import::{Options, load_clip, mesh};
use tassel::suggest::suggest;
use tassel::{Rig, Settings};

use crate::model::{SetupAndClip, Source};
use crate::output;

#[derive(Args)]
pub struct Setup {
    /// An avatar file
    file: PathBuf,
    /// Also propose chains, colliders and sheets where it has none, each with its reason
    #[arg(long)]
    suggest: bool,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
}

impl Setup {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let Source { name, mut description, warnings, .. } = Source::read(&self.file, false)?;
        let warn = |warning: &String| output::warn(format_args!("{name}: {warning}"));
        warnings.iter().for_each(warn);
        // Nothing is played, but a wrong path is still an error.
        self.setup_and_clip.clip.iter().try_for_each(|clip| load_clip(clip, &Options::default()).map(drop))?;
        let earlier = self.setup_and_clip.setup.as_ref();
        let earlier = earlier.map(|path| setup::Setup::load(path, &description, Settings::default())).transpose()?;
        if let Some(earlier) = &earlier {
            earlier.warnings.iter().for_each(output::warn);
            description = earlier.description.clone();
        }

        let mut comments = Comments::default();
        if self.suggest {
            // Reading the mesh adds skin joints, which a setup file does not hold.
            let mesh = mesh::load(&self.file, &mut description, &Options::default())?;
            let suggestion = suggest(&description, &mesh).with_context(|| name.clone())?;
            description = suggestion.description;
            comments = suggestion.reasons;
        } else if !has_chains(&description) {
            warn(&"it has no chains; --suggest proposes some".into());
        }
        // A scene may hold more than one rig can, and its numbers are still worth reading.
        match Rig::compile(&description) {
            Ok(rig) => rig.warnings().iter().for_each(warn),
            Err(error) => warn(&error.to_string()),
        }
        comments.heading.insert(0, self.heading(earlier.as_ref()));
        let text = match earlier {
            Some(mut earlier) => {
                earlier.description = description;
                earlier.print(&comments)
            }
            None => setup::print(&description, &comments),
        };
        Ok(out.write_all(text.with_context(|| name.clone())?.as_bytes())?)
    }

    fn heading(&self, earlier: Option<&setup::Setup>) -> String {
        let file = self.file.file_name().unwrap_or_default().display();
        let mut heading = format!("The dynamics of {file}, for --setup. Lengths are metres, and angles are degrees.");
        if earlier.is_some_and(|earlier| !earlier.files.is_empty()) {
            heading += " Its paths are those of the setup file that it was made from, so keep it in the same folder.";
        }
        heading
    }
}

fn has_chains(description: &Description) -> bool {
    !description.springs.is_empty() || !description.physbones.is_empty()
}
