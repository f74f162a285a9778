//! Gathers the objects of one import: those that were asked for, less those that entries manage, and their modules' others.

use std::collections::BTreeSet;

use yiac_error::Error;
use yiac_plan::Problem;

use crate::fit::Member;
use crate::object::{Object, Source, Wanted};
use crate::plain::Draft;
use crate::read::managed::{self, Managed};
use crate::read::{Unread, beside, read};
use crate::trial::Trials;
use crate::{Codes, Import};

pub struct Gathered {
    pub objects: Vec<Object>,
    pub managed: Vec<Managed>,
    pub left_out: Vec<Unread>,
    /// The objects beside which a module would need one that another entry manages.
    pub hemmed_in: BTreeSet<usize>,
}

impl Gathered {
    pub async fn new(
        import: &Import<'_>,
        trials: &mut Trials<'_>,
        codes: &Codes<'_>,
        wanted: Vec<Wanted>,
    ) -> Result<Self, Error> {
        let (mut managed, declared) = managed::applied(import, &mut trials.known).await?;
        let (mut found, mut left_out) = read(trials, [wanted, declared].concat()).await?;
        left_out.retain(|it| !matches!(it.0.source, Source::Declared(_)));
        managed.extend(found.iter().filter_map(Managed::of_declared));
        let mut gathered = Self {
            objects: Vec::new(),
            managed,
            left_out,
            hemmed_in: BTreeSet::new(),
        };
        found.retain(|it| !matches!(it.wanted.source, Source::Declared(_)));
        let exposed = trials.trace_secrets(&mut found);
        for (object, exposed) in found.into_iter().zip(exposed) {
            let owned = gathered.owner(&object).map(|owner| {
                let help = "To bring it here from another stack, use `moved_from`.";
                Problem::new(format!("`{owner}` has this object already"), help)
            });
            match owned.or(exposed) {
                Some(problem) => gathered.left_out.push((object.wanted, problem)),
                None => gathered.objects.push(object),
            }
        }
        if !gathered
            .left_out
            .iter()
            .any(|it| matches!(it.0.source, Source::Named { .. }))
        {
            gathered.add_those_beside(trials, codes).await?;
        }
        Ok(gathered)
    }

    /// The entry that has the object, or that is about to.
    fn owner(&self, object: &Object) -> Option<String> {
        let managed = self
            .managed
            .iter()
            .find(|it| object.is(&it.kind, &it.values));
        let earlier = self
            .objects
            .iter()
            .find(|it| object.is(it.kind(), &it.values));
        managed
            .map(Managed::name)
            .or(earlier.map(|it| it.wanted.name()))
    }

    async fn add_those_beside(
        &mut self,
        trials: &mut Trials<'_>,
        codes: &Codes<'_>,
    ) -> Result<(), Error> {
        let mut wanted = Vec::new();
        for (at, object) in self.objects.iter().enumerate() {
            if let Some(code) = object.wanted.module.as_deref().and_then(|it| codes.get(it)) {
                let written = Draft::new(&trials.schemas.borrow()[object.kind()], object, &[])
                    .written(&object.values);
                wanted.extend(beside::wanted(
                    code,
                    &Member {
                        at,
                        object,
                        written,
                    },
                    at,
                ));
            }
        }
        wanted.retain(|it| {
            !self
                .objects
                .iter()
                .any(|known| known.kind() == it.kind && known.id == it.ids[0])
        });
        let mut found = read(trials, wanted).await?.0;
        // These may have brought secrets that the earlier objects hold too.
        trials.trace_secrets(&mut self.objects);
        let exposed = trials.trace_secrets(&mut found);
        for (object, exposed) in found.into_iter().zip(exposed) {
            let is_managed = self
                .managed
                .iter()
                .any(|it| object.is(&it.kind, &it.values));
            match object.wanted.source {
                Source::Beside(main) if is_managed || exposed.is_some() => {
                    _ = self.hemmed_in.insert(main)
                }
                _ if self.owner(&object).is_none() => self.objects.push(object),
                _ => {}
            }
        }
        Ok(())
    }
}
