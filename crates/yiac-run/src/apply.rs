//! `apply` and `destroy`.

use yiac_error::Error;
use yiac_exec::{ApplyOptions, Foundation, Phase, Planned, Session, Target, refuse_contested};
use yiac_pipeline::ApplyOrder;
use yiac_plan::{Problem, Report, Safe, StackReport, Stage, Status};

use crate::request::frozen;
use crate::{PlanMode, Request};

/// One command's way through its stacks.
struct Rollout<'a> {
    session: Session<'a>,
    order: ApplyOrder,
    /// For each stack, whether it was tried and is not as the code says.
    is_out_of_sync: Vec<bool>,
    /// For each stack, what a plan has shown it to hold for others.
    foundations: Vec<Foundation>,
    is_declined: bool,
    breaks_glass: bool,
    outcomes: Vec<StackReport>,
}

impl<'a> Request<'a> {
    /// Plans and applies wave by wave; a destroy goes in reverse. `confirm` sees each wave's plan, if it changes anything.
    pub async fn apply(
        &self,
        mode: PlanMode,
        confirm: impl AsyncFn(&Report) -> bool,
    ) -> Result<Report, Error> {
        self.guard_production()?;
        if mode == PlanMode::Destroy {
            // A stack that does not load may need any of the others.
            self.consumer.check(&self.stacks)?;
        }
        let (mut targets, session) = (self.targets(mode).await?, self.session(Phase::Apply)?);
        let stacks = &self.consumer.graph.stacks;
        let order = ApplyOrder::new(
            stacks
                .iter()
                .map(|it| it.needs.keys().copied().collect())
                .collect(),
        );
        let mut rollout = Rollout {
            session,
            order: match mode {
                PlanMode::Normal => order,
                PlanMode::Destroy => order.reversed(),
            },
            is_out_of_sync: vec![false; stacks.len()],
            foundations: vec![Foundation::Nothing; stacks.len()],
            is_declined: false,
            breaks_glass: self.breaks_glass(),
            outcomes: Vec::new(),
        };
        // A destroy puts off the stacks that others run on, so it may take three turns.
        let turns = [Foundation::Nothing, Foundation::Identity]
            .into_iter()
            .filter(|_| mode == PlanMode::Destroy);
        for turn in turns.chain([Foundation::Storage]) {
            targets = rollout.take_turn(targets, turn, &confirm).await;
        }
        let notes = self
            .break_glass
            .map(|reason| Safe::from_input(format!("Break glass: {reason}")))
            .into_iter()
            .collect();
        Ok(Report {
            stage: Stage::Apply,
            stacks: rollout.outcomes,
            notes,
            ..Report::default()
        })
    }
}

impl<'a> Rollout<'a> {
    /// Goes through the waves once. Gives back the stacks that hold more than `turn`, and those that wait for them.
    async fn take_turn(
        &mut self,
        targets: Vec<Target<'a>>,
        turn: Foundation,
        confirm: &impl AsyncFn(&Report) -> bool,
    ) -> Vec<Target<'a>> {
        let mut later = Vec::new();
        for wave in 0..self.order.wave_count() {
            let holders = self
                .order
                .holders(|at| self.is_out_of_sync[at] || self.foundations[at] > turn);
            let in_wave = targets
                .iter()
                .filter(|target| self.order.wave_of(target.at) == wave)
                .cloned();
            let (held, ready): (Vec<_>, Vec<_>) =
                in_wave.partition(|it| holders[it.at].is_some() || self.is_declined);
            for target in held {
                if turn == Foundation::Storage {
                    self.wait(&target, holders[target.at])
                } else {
                    later.push(target)
                }
            }
            let mut due = Vec::new();
            for planned in self
                .session
                .each(ready, async |target| self.session.plan(target).await)
                .await
            {
                let at = planned.target().at;
                self.foundations[at] = planned
                    .tenants(self.session.consumer)
                    .map_or(Foundation::Nothing, |it| it.greatest_need());
                if self.foundations[at] > turn {
                    later.push(planned.target().clone());
                } else {
                    due.push(planned);
                }
            }
            for planned in &mut due {
                // A laptop signs in by itself, so the storage's stack can outlive the identities that it names.
                let outlives = |it: &Target| {
                    turn == Foundation::Identity && targets.iter().any(|own| own.at == it.at)
                };
                self.protect_tenants(planned, |it| outlives(it) && !self.is_out_of_sync[it.at])
                    .await;
                self.respect_partners_freezes(planned);
            }
            let coming = targets
                .iter()
                .filter(|target| self.order.wave_of(target.at) > wave)
                .cloned();
            refuse_contested(&self.session, &mut due, &self.outcomes, coming).await;
            for (at, outcome) in self.apply_wave(due, confirm).await {
                self.is_out_of_sync[at] = !outcome.is_in_sync();
                self.outcomes.push(outcome);
            }
        }
        later
    }

    fn wait(&mut self, target: &Target, holder: Option<usize>) {
        let mut waiting = StackReport::new(target.id());
        let comes_after = |need: usize| {
            let id = &target.consumer.graph.stacks[need].id;
            let is_partial =
                |it: &StackReport| it.id == *id && it.focus.is_partial() && it.status.is_in_sync();
            match self.outcomes.iter().any(is_partial) {
                true => format!("It comes after `{id}`, which was applied only in part."),
                false => format!("It comes after `{id}`, which did not finish."),
            }
        };
        waiting.wait(&holder.map_or("An earlier plan was declined.".into(), comes_after));
        self.outcomes.push(waiting);
    }

    /// A move also writes the state of a stack that may not be among the chosen ones.
    fn respect_partners_freezes(&self, planned: &mut Planned<'a>) {
        match planned.frozen_partner(self.session.consumer) {
            Ok(Some((id, freeze))) if !self.breaks_glass => planned.refuse(&frozen(id, &freeze)),
            Ok(_) => {}
            Err(error) => planned.refuse(&error),
        }
    }

    async fn protect_tenants(
        &self,
        planned: &mut Planned<'a>,
        is_excused: impl Fn(&Target) -> bool,
    ) {
        let Some(tenants) = planned.tenants(self.session.consumer) else {
            return;
        };
        let tenants = tenants.without(is_excused);
        let left = tenants
            .with_resources(&self.session, planned.target())
            .await;
        if let Err(error) = left.refuse(planned.target()) {
            planned.refuse(&error);
        }
    }

    async fn apply_wave(
        &mut self,
        planned: Vec<Planned<'a>>,
        confirm: &impl AsyncFn(&Report) -> bool,
    ) -> Vec<(usize, StackReport)> {
        let shown = Report {
            stacks: planned.iter().map(|it| it.report().clone()).collect(),
            ..Report::default()
        };
        self.is_declined |= shown.count(Status::Changes) > 0 && !confirm(&shown).await;
        let apply = async |planned: Planned<'a>| {
            let at = planned.target().at;
            if self.is_declined && planned.report().status == Status::Changes {
                let problem = Problem::new(
                    "Not confirmed, so nothing was applied.",
                    "Answer `yes`, or pass `--yes`.",
                );
                return (at, planned.into_report().stopped(Status::Blocked, problem));
            }
            (
                at,
                self.session.apply(planned, &ApplyOptions::default()).await,
            )
        };
        self.session.each(planned, apply).await
    }
}
