//! Works out, as far as it can, the paths that HCL reads. A path that starts with `/` starts at the repository's top.

use std::cell::Cell;

use hcl_edit::expr::{Expression, FuncCall, TraversalOperator};
use hcl_edit::structure::Body;
use hcl_edit::template::Element;
use yiac_config::{UNIT_FILE, join_path};

use crate::Files;

/// How many expressions one path may take to work out.
const MAX_STEPS: usize = 200;

/// Where some code lies.
pub(crate) struct Place<'a> {
    pub files: &'a Files<'a>,
    /// The folder that the engine, or Terragrunt, runs in.
    pub root: &'a str,
    /// The folder of the code itself.
    pub home: &'a str,
    pub bodies: Vec<&'a Body>,
}

/// `Err` holds the start of a text whose rest is unknown.
pub(crate) type Text = Result<String, String>;

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(dir, _)| dir)
}

/// The path from the repository's top of `text`, read in the folder `from`. `None` if it leaves the repository.
pub(crate) fn resolve(from: &str, text: &str) -> Option<String> {
    text.strip_prefix('/').map_or_else(
        || join_path(from, text),
        |rest| join_path("", rest.trim_start_matches('/')),
    )
}

/// The parts of a dotted name.
fn names(expression: &Expression) -> Option<Vec<&str>> {
    let traversal = expression.as_traversal()?;
    let steps = traversal.operators.iter().map(|step| match step.value() {
        TraversalOperator::GetAttr(name) => Some(name.as_str()),
        _ => None,
    });
    [traversal.expr.as_variable().map(|it| it.as_str())]
        .into_iter()
        .chain(steps)
        .collect()
}

impl Place<'_> {
    pub fn text(&self, expression: &Expression) -> Text {
        self.evaluate(expression, &Cell::new(MAX_STEPS))
    }

    fn evaluate(&self, expression: &Expression, steps: &Cell<usize>) -> Text {
        steps.set(steps.get().checked_sub(1).ok_or_else(String::new)?);
        match expression {
            Expression::String(text) => Ok(text.to_string()),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), steps),
            Expression::StringTemplate(template) => {
                template.iter().try_fold(String::new(), |text, element| {
                    let part = match element {
                        Element::Literal(part) => Ok(part.to_string()),
                        Element::Interpolation(part) => self.evaluate(&part.expr, steps),
                        Element::Directive(_) => Err(String::new()),
                    };
                    part.map(|part| text.clone() + &part)
                        .map_err(|start| text + &start)
                })
            }
            Expression::Traversal(_) => match names(expression).as_deref() {
                Some(["path", "module"]) => Ok(format!("/{}", self.home)),
                Some(["path", _]) => Ok(format!("/{}", self.root)),
                Some(["local", name]) => {
                    self.evaluate(self.local(name).ok_or_else(String::new)?, steps)
                }
                Some(["local", config, "locals", name]) => {
                    self.read_local(config, name, steps).ok_or_else(String::new)
                }
                _ => Err(String::new()),
            },
            Expression::FuncCall(call) if call.name.name.as_str() == "format" => {
                let argument =
                    |at: usize| self.evaluate(call.args.get(at).ok_or_else(String::new)?, steps);
                argument(0)?
                    .split('%')
                    .enumerate()
                    .try_fold(String::new(), |text, (at, part)| {
                        match part.strip_prefix('s') {
                            _ if at == 0 => Ok(part.to_owned()),
                            Some(rest) => argument(at)
                                .map(|it| text.clone() + &it + rest)
                                .map_err(|start| text + &start),
                            None => Err(text),
                        }
                    })
            }
            Expression::FuncCall(call) => self.call(call, steps).ok_or_else(String::new),
            _ => Err(String::new()),
        }
    }

    fn local(&self, name: &str) -> Option<&Expression> {
        let mut locals = self
            .bodies
            .iter()
            .flat_map(|body| body.get_blocks("locals"));
        locals
            .find_map(|it| it.body.get_attribute(name))
            .map(|it| &it.value)
    }

    /// What a local stands for, or else the expression itself.
    pub fn behind_locals<'e>(&'e self, expression: &'e Expression) -> &'e Expression {
        let next = |it: &&'e Expression| match names(it).as_deref() {
            Some(["local", name]) => self.local(name),
            _ => None,
        };
        std::iter::successors(Some(expression), next)
            .take(MAX_STEPS)
            .last()
            .unwrap_or(expression)
    }

    /// A local of the file that the local `config` reads.
    fn read_local(&self, config: &str, name: &str, steps: &Cell<usize>) -> Option<String> {
        let call = self
            .local(config)?
            .as_func_call()
            .filter(|it| it.name.name.as_str() == "read_terragrunt_config")?;
        let path = resolve(self.home, &self.evaluate(call.args.get(0)?, steps).ok()?)?;
        let (parsed, home) = (self.files.parse(&path).ok()?, parent(&path));
        let place = Place {
            files: self.files,
            root: home,
            home,
            bodies: vec![&parsed.0],
        };
        place.evaluate(place.local(name)?, steps).ok()
    }

    fn call(&self, call: &FuncCall, steps: &Cell<usize>) -> Option<String> {
        let argument = |at: usize| self.evaluate(call.args.get(at)?, steps).ok();
        let up = |dir: &str| {
            vec![".."; dir.split('/').filter(|part| !part.is_empty()).count()].join("/")
        };
        let below_home = || {
            self.root
                .strip_prefix(self.home)
                .map(|rest| rest.trim_start_matches('/'))
        };
        match call.name.name.as_str() {
            "abspath" => argument(0),
            "dirname" => Some(argument(0)? + "/.."),
            "basename" => resolve(self.root, &argument(0)?)?
                .rsplit('/')
                .next()
                .filter(|it| !it.is_empty())
                .map(str::to_owned),
            "get_repo_root" => Some("/".into()),
            "get_path_to_repo_root" => Some(format!("./{}", up(self.root))),
            "get_terragrunt_dir" => Some(format!("/{}", self.root)),
            "get_parent_terragrunt_dir" if self.home != self.root => {
                Some(format!("/{}", self.home))
            }
            "path_relative_to_include" if self.home != self.root => below_home().map(str::to_owned),
            "path_relative_from_include" if self.home != self.root => below_home().map(up),
            "find_in_parent_folders" => {
                let name = if call.args.is_empty() {
                    UNIT_FILE.into()
                } else {
                    argument(0)?
                };
                let above = std::iter::successors(Some(self.root), |dir| {
                    (!dir.is_empty()).then(|| parent(dir))
                })
                .skip(1);
                let exists = |path: &String| {
                    self.files.tree.list(parent(path)).is_ok_and(|all| {
                        all.iter()
                            .any(|it| path.rsplit('/').next() == Some(&it.name))
                    })
                };
                above
                    .filter_map(|dir| join_path(dir, &name))
                    .find(exists)
                    .map(|path| format!("/{path}"))
                    .or_else(|| argument(1))
            }
            _ => None,
        }
    }
}
