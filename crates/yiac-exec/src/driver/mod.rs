//! What differs between the kinds of stack. Each variant of `StackSource` has one file here, which implements `Driver`.

mod own_folder;
mod root_module;
mod terragrunt;
mod yaml;

use yiac_engine::State;
use yiac_stack::{Code, StackSource};

use crate::inputs::Inputs;
use crate::stage::WorkArea;
use crate::state::Stored;
use crate::{Failure, Opened, Session, Target};
use root_module::RootModule;
use terragrunt::TerragruntUnit;
use yaml::Yaml;

/// Takes one kind of stack to the point where the engine can plan it. Planning, judging and applying are the same for all.
trait Driver<'t> {
    /// Initialises the stack's backend in `area`, and reads its state.
    async fn open(
        &self,
        session: &Session<'_>,
        target: &Target<'t>,
        area: &mut WorkArea,
    ) -> Result<Stored, Failure>;

    /// Puts in place whatever else a plan needs.
    async fn prepare(
        &self,
        session: &Session<'_>,
        stack: &mut Opened<'t>,
    ) -> Result<Loaded<'t>, Failure>;

    /// Reads this stack's state for another stack, which takes its outputs, and with that reader's identity.
    async fn read_for(
        &self,
        session: &Session<'_>,
        reader: &mut Opened<'_>,
        reader_code: &Code<'_>,
    ) -> Result<State, Failure>;
}

/// What a driver has put in place for a plan.
pub(crate) struct Loaded<'t> {
    pub code: Code<'t>,
    pub inputs: Inputs,
}

pub(crate) async fn open(
    session: &Session<'_>,
    target: &Target<'_>,
    area: &mut WorkArea,
) -> Result<Stored, Failure> {
    match &target.stack().source {
        StackSource::Yaml => Yaml.open(session, target, area).await,
        StackSource::RootModule(it) => RootModule(it).open(session, target, area).await,
        StackSource::TerragruntUnit(it) => TerragruntUnit(it).open(session, target, area).await,
    }
}

pub(crate) async fn prepare<'t>(
    session: &Session<'_>,
    stack: &mut Opened<'t>,
) -> Result<Loaded<'t>, Failure> {
    match &stack.target().stack().source {
        StackSource::Yaml => Yaml.prepare(session, stack).await,
        StackSource::RootModule(it) => RootModule(it).prepare(session, stack).await,
        StackSource::TerragruntUnit(it) => TerragruntUnit(it).prepare(session, stack).await,
    }
}

pub(crate) async fn read_for(
    session: &Session<'_>,
    upstream: &StackSource,
    reader: &mut Opened<'_>,
    code: &Code<'_>,
) -> Result<State, Failure> {
    match upstream {
        StackSource::Yaml => Yaml.read_for(session, reader, code).await,
        StackSource::RootModule(it) => RootModule(it).read_for(session, reader, code).await,
        StackSource::TerragruntUnit(it) => TerragruntUnit(it).read_for(session, reader, code).await,
    }
}
