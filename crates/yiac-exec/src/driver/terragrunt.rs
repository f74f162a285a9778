//! Drives a Terragrunt unit: Terragrunt runs in its folder, and starts the engine.

mod generate;

use yiac_config::Diagnostic;
use yiac_engine::{Fronting, Launcher, PlanMode, State, StateLocking};
use yiac_error::Error;
use yiac_stack::{Code, ExistingStack};

use super::{Driver, Loaded, own_folder};
use crate::stage::WorkArea;
use crate::state::Stored;
use crate::{Failure, Opened, Session, Target};

pub(super) struct TerragruntUnit<'t>(pub &'t ExistingStack);

impl<'t> Driver<'t> for TerragruntUnit<'t> {
    async fn open(
        &self,
        session: &Session<'_>,
        target: &Target<'t>,
        area: &mut WorkArea,
    ) -> Result<Stored, Failure> {
        if let (Some(at), PlanMode::Destroy) = (&self.0.spared_at, target.mode) {
            let message = "Terragrunt excludes this unit from a destroy";
            let help = "take `destroy` out of its `actions` first";
            return Err(Error::Input(vec![Diagnostic::new(at, message, help)]).into());
        }
        own_folder::sign_in(session, target, self.0, area).await?;
        // A hook inherits the engine's environment, so an engine that it ran would take the front's providers for its own.
        if session.locking() == StateLocking::Locked && has_hooks(session, target, self.0)? {
            area.workspace.engine.fronting = Fronting::Off;
        }
        let launcher = launcher(session, target, area).await?;
        own_folder::enter(session, target, self.0, launcher, area).await
    }

    async fn prepare(
        &self,
        session: &Session<'_>,
        stack: &mut Opened<'t>,
    ) -> Result<Loaded<'t>, Failure> {
        own_folder::prepare(session, self.0, stack).await
    }

    async fn read_for(
        &self,
        session: &Session<'_>,
        reader: &mut Opened<'_>,
        reader_code: &Code<'_>,
    ) -> Result<State, Failure> {
        let target = reader.target().clone();
        let launcher = launcher(session, &target, reader.area_mut()).await?;
        own_folder::visit(session, self.0, launcher, reader, reader_code).await
    }
}

/// Whether any file that configures the unit mentions one of Terragrunt's hooks.
fn has_hooks(session: &Session, target: &Target, unit: &ExistingStack) -> Result<bool, Error> {
    let top = target.consumer.on_disk(session.host)?;
    let mentions_one = |text: String| {
        ["before_hook", "after_hook", "error_hook"]
            .iter()
            .any(|it| text.contains(it))
    };
    let own = unit.files.keys().filter(|path| path.contains(".hcl"));
    let mut texts = own.flat_map(|path| std::fs::read_to_string(top.join(path)));
    // Those of a unit that was not read whole, or that comes from elsewhere, are not known.
    Ok(unit.doubt.is_some() || unit.generated.is_some() || texts.any(mentions_one))
}

/// Terragrunt, once the units that `target` needs are in place.
async fn launcher(
    session: &Session<'_>,
    target: &Target<'_>,
    area: &mut WorkArea,
) -> Result<Launcher, Failure> {
    let binary = session.toolchain().terragrunt().await;
    let binary = binary.map_err(|why| session.explainer().explain_service(&why, ""))?;
    generate::needed_by(session, target, binary, area).await?;
    Ok(Launcher::Terragrunt(binary.clone()))
}
