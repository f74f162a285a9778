//! One stack to work on, and what for.

use yiac_config::{Freeze, Refresh, Resolved};
use yiac_engine::PlanMode;
use yiac_error::Error;
use yiac_pipeline::PreviousLocation;
use yiac_plan::{Focus, StackReport};
use yiac_repo::Consumer;
use yiac_stack::Stack;
use yiac_types::StackId;

/// What a plan is made for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    /// It may be applied, so the gates judge it.
    Change,
    /// It only shows drift, and is never applied.
    DriftScan,
    /// A drift scan that also lists each drifted value, with what the gates say of it.
    Acceptance,
}

/// Which of a stack's resources a plan reads from the cloud. It takes the rest as the state has them.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// What the stack's `refresh` setting says.
    AsSet,
    Chosen(Refresh),
    /// What this approved plan touches, and what that reads. If the plans then differ, everything.
    Approved(&'a StackReport),
}

#[derive(Clone)]
pub struct Target<'a> {
    /// For a deleted stack, the last commit that had it.
    pub consumer: &'a Consumer,
    /// Its place in that commit's stack graph.
    pub at: usize,
    pub mode: PlanMode,
    pub goal: Goal,
    pub refresh: Scope<'a>,
    pub focus: Focus,
    /// Where its state may have been until now.
    pub previous_location: Option<PreviousLocation>,
    /// The commit that a change starts from, whose gates judge it too.
    pub base: Option<&'a Consumer>,
    /// Whether the change makes a stack of a folder that its base already had.
    pub is_adopted: bool,
    /// Whether it is opened in a temporary folder, and so may be at work in its own meanwhile.
    pub is_visited: bool,
}

impl<'a> Target<'a> {
    pub fn new(consumer: &'a Consumer, at: usize) -> Self {
        Self {
            consumer,
            at,
            mode: PlanMode::Normal,
            goal: Goal::Change,
            refresh: Scope::AsSet,
            focus: Focus::default(),
            previous_location: None,
            base: None,
            is_adopted: false,
            is_visited: false,
        }
    }

    /// A stack of the same commit, to be opened in a temporary folder.
    pub(crate) fn visit(&self, at: usize) -> Self {
        Self {
            is_visited: true,
            ..Self::new(self.consumer, at)
        }
    }

    pub fn id(&self) -> &'a StackId {
        &self.stack().id
    }

    pub fn stack(&self) -> &'a Stack {
        &self.consumer.graph.stacks[self.at]
    }

    pub fn resolved(&self) -> Result<&'a Resolved, Error> {
        self.consumer.resolved(self.at)
    }

    /// The freeze that holds on it today, by the settings of `head`. A deleted stack keeps those that it had, too.
    pub fn freeze(&self, head: &Consumer) -> Result<Option<Freeze>, Error> {
        let unknown = || {
            let message = "Cannot tell whether it is frozen, since the default branch's settings do not load.";
            Error::blocked(message, "Repair them.")
        };
        let freezes = head.graph.freezes(self.id(), self.stack().environment());
        let mut freezes = freezes.ok_or_else(unknown)?;
        if head.graph.find(self.id()).is_none() {
            freezes.extend_from_slice(&self.resolved()?.settings.freezes);
        }
        Ok(Freeze::on(crate::today(), &freezes).cloned())
    }

    pub(crate) fn is_deleted(&self, head: &Consumer) -> bool {
        !std::ptr::eq(self.consumer, head)
    }
}
