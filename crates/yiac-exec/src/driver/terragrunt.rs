//! Drives a Terragrunt unit: Terragrunt runs in its folder, and starts the engine.

use yiac_engine::{Launcher, State};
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
        own_folder::sign_in(session, target, self.0, area).await?;
        own_folder::enter(session, target, self.0, launcher(session).await?, area).await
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
        own_folder::visit(
            session,
            self.0,
            launcher(session).await?,
            reader,
            reader_code,
        )
        .await
    }
}

async fn launcher(session: &Session<'_>) -> Result<Launcher, Failure> {
    match session.toolchain().terragrunt().await {
        Ok(binary) => Ok(Launcher::Terragrunt(binary.clone())),
        Err(why) => Err(session.explainer().explain_service(&why, "")),
    }
}
