//! Decides, from the plans, which objects a module takes and which get `resource.` entries.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_plan::{Problem, some_of};

use crate::fit::Fit;
use crate::fit::code::Code;
use crate::object::{Object, Source};
use crate::plain::{Draft, forcing, is_clouds_own, mirrors};
use crate::settle::{ModuleOption, Options, Verdict};
use crate::trial::sentence;
use crate::values::{fields, is_document, is_zero, items, texts};
use crate::write::nodes::Json;

/// When an object gets its module.
#[derive(Clone, Copy, PartialEq)]
pub enum Modules {
    /// If the module changes nothing that a `resource.` entry would not.
    WhereExact,
    /// Also if it updates the object or adds to it, as long as it replaces nothing.
    Preferred,
}

pub enum Form<'a> {
    Plain(&'a Draft),
    Module {
        code: &'a Code<'a>,
        fit: &'a Fit,
        json: Json,
    },
}

/// One entry to write.
pub struct Chosen<'a> {
    /// The place of its main object.
    pub main: usize,
    pub form: Form<'a>,
    /// Why its module does not fit, if it has one.
    pub misfit: Option<String>,
}

impl Form<'_> {
    pub fn values(&self, main: &Object) -> Value {
        match self {
            Self::Plain(draft) => draft.fields(&main.values),
            Self::Module { fit, .. } => fit.inputs.clone(),
        }
    }

    pub fn json(&self) -> Json {
        match self {
            Self::Plain(draft) => draft.spelling.json(),
            Self::Module { json, .. } => *json,
        }
    }
}

impl Chosen<'_> {
    /// The places of its objects, the main one first.
    pub fn objects(&self) -> Vec<usize> {
        match &self.form {
            Form::Plain(_) => vec![self.main],
            Form::Module { fit, .. } => fit.objects().collect(),
        }
    }
}

/// The end of a sentence, if an item of `resource_changes` replaces its object.
fn replacement(planned: &Value) -> Option<String> {
    let (kind, change) = (planned["type"].as_str()?, &planned["change"]);
    let causes = some_of(forcing(change).into_iter());
    let is_replaced = items(&change["actions"]).contains(&"delete".into());
    is_replaced.then(|| format!("would replace `{kind}`, for its {causes}"))
}

pub struct Chooser<'a> {
    pub objects: &'a [Object],
    pub options: &'a [Options<'a>],
    pub modules: Modules,
    /// The objects beside which a module would need one that another entry manages.
    pub hemmed_in: &'a BTreeSet<usize>,
}

impl<'a> Chooser<'a> {
    /// Also gives the objects that no entry could be found for.
    pub fn choose(&self) -> (Vec<Chosen<'a>>, Vec<(usize, Problem)>) {
        let (mut chosen, mut taken, mut refused) = (Vec::new(), BTreeSet::new(), Vec::new());
        let mut misfits = vec![None; self.objects.len()];
        let modules = self
            .options
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.module.as_ref()?)));
        let mut modules = Vec::from_iter(modules);
        // A role that a function's module makes goes to that module, and not to the role's own.
        modules.sort_by_key(|(_, it)| {
            std::cmp::Reverse(it.fit.as_ref().ok().map(|fit| fit.objects().count()))
        });
        for (main, module) in modules {
            match self.judge(main, module) {
                Ok(fit) if fit.objects().all(|it| !taken.contains(&it)) => {
                    taken.extend(fit.objects());
                    let form = Form::Module {
                        code: module.code,
                        fit,
                        json: module.spelling.json(),
                    };
                    chosen.push(Chosen {
                        main,
                        form,
                        misfit: None,
                    });
                }
                Ok(_) => {
                    misfits[main] = Some("would share an object with another entry".to_owned())
                }
                Err(why) => misfits[main] = Some(why),
            }
        }
        for (main, misfit) in misfits.into_iter().enumerate() {
            if taken.contains(&main) || !self.is_worth_an_entry(main) {
                continue;
            }
            let option = &self.options[main];
            match &option.verdict {
                Verdict::Planned(changes) => match changes.iter().find_map(replacement) {
                    Some(why) => refused.push((main, Problem::new(format!("its entry {why}"), ""))),
                    None => chosen.push(Chosen {
                        main,
                        form: Form::Plain(&option.draft),
                        misfit,
                    }),
                },
                Verdict::Refused(problem) => refused.push((main, problem.clone())),
                Verdict::Untried => refused.push((
                    main,
                    Problem::new("its plans did not settle on an entry", ""),
                )),
            }
        }
        chosen.sort_by_key(|it| it.main);
        (chosen, refused)
    }

    /// What was only found beside a named object gets an entry if it is a setting that the object's own entry lacks.
    fn is_worth_an_entry(&self, at: usize) -> bool {
        let object = &self.objects[at];
        let Source::Beside(main) = object.wanted.source else {
            return true;
        };
        let owner = &self.objects[main];
        let inline = self.options[main].draft.written(&owner.values);
        let is_setting = object.kind().starts_with(&format!("{}_", owner.kind()))
            && !fields(&inline).any(|(name, value)| mirrors(name, value, object.kind()));
        let says = |(name, value): (&String, &Value)| {
            let is_pointer = name.ends_with("_id") || *value == owner.values["id"];
            !is_pointer
                && !is_zero(value)
                && !is_clouds_own(value)
                && !texts(value).into_iter().any(|it| it == "Disabled")
        };
        matches!(owner.wanted.source, Source::Named { .. })
            && is_setting
            && object.points_at(owner)
            && fields(&self.options[at].draft.written(&object.values)).any(says)
    }

    /// The fit, or else the end of a sentence that says why the module will not do.
    fn judge(&self, main: usize, module: &'a ModuleOption) -> Result<&'a Fit, String> {
        let (fit, changes) = match (&module.fit, &module.verdict) {
            (Err(untold), _) if !untold.is_empty() => {
                let untold = some_of(untold.iter().map(String::as_str));
                return Err(format!("needs {untold}, which the object does not tell"));
            }
            (Err(_), _) | (_, Verdict::Untried) => return Err("could not be planned".to_owned()),
            (_, Verdict::Refused(problem)) => {
                return Err(format!("refuses it ({})", sentence(problem)));
            }
            (Ok(fit), Verdict::Planned(changes)) => (fit, changes),
        };
        let is_exact = self.modules == Modules::WhereExact;
        let (mut created, mut changed) = (BTreeSet::new(), BTreeSet::new());
        for planned in changes.iter().filter(|it| it["mode"] == "managed") {
            let (kind, change) = (
                planned["type"].as_str().unwrap_or_default(),
                &planned["change"],
            );
            let object = fit.objects().find(|&at| {
                self.objects[at].kind() == kind && change["importing"]["id"] == self.objects[at].id
            });
            let Some(at) = object else {
                created.insert(kind.to_owned());
                continue;
            };
            if let Some(why) = replacement(planned) {
                return Err(why);
            }
            let within = if at == main {
                String::new()
            } else {
                format!("{kind}.")
            };
            changed.extend(
                self.own_changes(at, change)
                    .into_iter()
                    .map(|name| format!("{within}{name}")),
            );
        }
        let may_create =
            !is_exact && !self.hemmed_in.contains(&main) && self.may_create(module.code, fit);
        let objections = [
            (
                "would create",
                if may_create { BTreeSet::new() } else { created },
            ),
            (
                "would change",
                if is_exact { changed } else { BTreeSet::new() },
            ),
            ("would not take over its", self.unsaid(main, fit)),
        ];
        let objections = objections.iter().filter(|it| !it.1.is_empty());
        let objections = Vec::from_iter(
            objections
                .map(|(verb, all)| format!("{verb} {}", some_of(all.iter().map(String::as_str)))),
        );
        if objections.is_empty() {
            Ok(fit)
        } else {
            Err(objections.join(", and "))
        }
    }

    /// A resource whose ID the module cannot tell may exist already.
    fn may_create(&self, code: &Code, fit: &Fit) -> bool {
        let mut created = fit.instances.iter().filter(|it| it.object.is_none());
        created.all(|it| {
            code.loaded
                .manifest
                .imports
                .get(&it.resource)
                .is_some_and(|rule| rule != "manual")
        })
    }

    /// The attributes that a module's plan changes, and the object's own entry would not change in the same way.
    fn own_changes<'c>(&self, at: usize, change: &'c Value) -> Vec<&'c String> {
        let plain = match &self.options[at].verdict {
            Verdict::Planned(changes) => &changes[0]["change"]["after"],
            _ => &change["before"],
        };
        let is_own = move |(name, after): &(&String, &Value)| {
            change["actions"] != json!(["no-op"])
                && **after != change["before"][*name]
                && **after != plain[*name]
                && *name != "tags_all"
        };
        let mut own = Vec::from_iter(fields(&change["after"]).filter(is_own));
        // Any update also writes the settings that an import leaves out of the state.
        let is_filler = |it: &(&String, &Value)| change["before"][it.0].is_null() && is_zero(it.1);
        if !own.iter().all(is_filler) {
            own.retain(|it| !is_filler(it));
        }
        own.into_iter().map(|it| it.0).collect()
    }

    /// The rules and policies that the object has, and that the module's entry would leave unmanaged.
    fn unsaid(&self, main: usize, fit: &Fit) -> BTreeSet<String> {
        let written = self.options[main].draft.written(&self.objects[main].values);
        let is_unsaid = |(name, value): &(&String, &Value)| {
            let mut others = fit.objects().skip(1);
            (value[0].is_object() || is_document(value))
                && fit.instances[0].arguments[*name].is_null()
                && !others.any(|at| mirrors(name, value, self.objects[at].kind()))
        };
        fields(&written)
            .filter(is_unsaid)
            .map(|it| it.0.clone())
            .collect()
    }
}
