//! Sound rule text from a few answers. Each recipe steps round the server's pitfalls.

mod error;
mod tiers;

pub use error::RecipeError;

use crate::authoring::trimmed_name;
use crate::document::{DocKind, Edit, Step};
use crate::engine::coerce::{Kind, LimitError, Param};
use crate::engine::rules::similarity::Concept;
use crate::engine::rules::writing::literal;
use crate::engine::rules::{Fact, Policy};
use crate::engine::workspace::policy::append_rule;
use crate::engine::workspace::{Action, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recipe {
    #[default]
    CapAmount,
    ReviewDiscount,
    RequireReason,
    MatchConcept,
    LimitsByRole,
}

impl Recipe {
    pub const ALL: [Self; 5] = [
        Self::CapAmount,
        Self::ReviewDiscount,
        Self::RequireReason,
        Self::MatchConcept,
        Self::LimitsByRole,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::CapAmount => "Cap an amount",
            Self::ReviewDiscount => "Review a discount",
            Self::RequireReason => "Require a reason",
            Self::MatchConcept => "Match a concept",
            Self::LimitsByRole => "Limits by role",
        }
    }

    /// The kind of param that it is about.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::CapAmount | Self::LimitsByRole => Some(Kind::Money),
            Self::ReviewDiscount => Some(Kind::Percent),
            Self::RequireReason => Some(Kind::Text),
            Self::MatchConcept => None,
        }
    }

    /// Whether it can work on this param, if need be by changing its kind.
    pub fn suits(self, param: &Param) -> bool {
        match self.kind() {
            Some(Kind::Text) => param.kind.is_free_text(),
            kind => {
                kind == Some(param.kind)
                    || kind.is_some() && matches!(param.kind, Kind::Float | Kind::Integer)
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    pub recipe: Recipe,
    pub action: String,
    pub param: String,
    pub limit: String,
    pub rejects: bool,
    pub reason: String,
    pub concept: String,
    pub fact: Option<Fact>,
    /// A role and its limit; a blank limit leaves the role out.
    pub tiers: Vec<(String, String)>,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub edits: Vec<Edit>,
    /// The rule text that it adds.
    pub text: String,
    /// Its other edits and their reasons.
    pub remarks: Vec<String>,
}

struct Writer<'a> {
    workspace: Workspace,
    answers: &'a Answers,
    plan: Plan,
}

pub fn plan(workspace: &Workspace, answers: &Answers) -> Result<Plan, RecipeError> {
    let mut writer = Writer {
        workspace: workspace.clone(),
        answers,
        plan: Plan::default(),
    };
    if answers.recipe == Recipe::MatchConcept {
        writer.match_concept()?;
    } else {
        let action = workspace
            .action(&answers.action)
            .ok_or(RecipeError::NoAction)?;
        let wanted = answers.recipe.kind().unwrap_or(Kind::Text);
        let param = action
            .param(&answers.param)
            .filter(|param| answers.recipe.suits(param));
        let param = param.ok_or_else(|| RecipeError::NoParam(action.name.clone(), wanted))?;
        writer.make_visible(action, param, wanted);
        match answers.recipe {
            Recipe::RequireReason => writer.require_reason(action, param),
            Recipe::LimitsByRole => writer.limits_by_role(action)?,
            _ => writer.cap(&action.name, wanted, &answers.limit, answers.rejects)?,
        }
    }
    writer.plan.text = writer.plan.text.trim().into();
    writer.plan.remarks = writer
        .plan
        .remarks
        .into_iter()
        .collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .collect();
    Ok(writer.plan)
}

impl Writer<'_> {
    fn apply(&mut self, edits: Vec<Edit>) {
        self.workspace = self
            .workspace
            .recompile(&self.workspace.documents.edited(&edits));
        self.plan.edits.extend(edits);
    }

    fn also(&mut self, remark: String, edit: Edit) {
        self.plan.remarks.push(remark);
        self.apply(vec![edit]);
    }

    fn add_rule(&mut self, name: &str, condition: &[String], rejects: bool, usual_reason: &str) {
        let reason = Some(self.answers.reason.trim())
            .filter(|reason| !reason.is_empty())
            .unwrap_or(usual_reason);
        let then = format!(
            "{}({})",
            if rejects { "reject" } else { "flag" },
            literal(&reason.replace(char::is_control, " "))
        );
        let policy = self
            .workspace
            .policy
            .clone()
            .unwrap_or_else(|| Policy::new("", Vec::new()).into());
        self.apply(vec![append_rule(&policy, name, condition, &then)]);
        let text = self
            .workspace
            .policy
            .as_ref()
            .and_then(|now| now.text.get(policy.text.trim_end().len()..));
        self.plan.text += text.unwrap_or_default().trim_end();
    }

    /// Rules see only the first money and first percent argument, and only when it is given.
    fn make_visible(&mut self, action: &Action, param: &Param, wanted: Kind) {
        let name = &param.name;
        if param.kind != wanted {
            let remark = format!(
                "Rules cannot see a {} param, so {name} becomes {}.",
                param.kind.name(),
                wanted.name()
            );
            self.also(remark, Edit::set(param.at.key("kind"), wanted.name()));
        }
        if !param.required {
            self.also(
                format!("{name} becomes required, so that leaving it out cannot avoid the rule."),
                Edit::set(param.at.key("required"), true),
            );
        }
        let earlier = action
            .params
            .iter()
            .take_while(|other| other.name != *name)
            .find(|other| other.kind == wanted && wanted != Kind::Text);
        if let (Some(earlier), Some(Step::Index(from))) = (earlier, param.at.steps.last()) {
            let remark = format!(
                "Rules see only the first {} param, so {name} moves before {}, which they then no longer see.",
                wanted.name(),
                earlier.name
            );
            self.also(
                remark,
                Edit::Move {
                    list: action.at.key("params"),
                    from: *from,
                    to: 0,
                },
            );
        }
    }

    fn cap(
        &mut self,
        action: &str,
        kind: Kind,
        limit: &str,
        rejects: bool,
    ) -> Result<(), RecipeError> {
        let (fact, top) = match kind {
            Kind::Money => ("amount", 999_999.0),
            _ => ("percent", 9_999.0),
        };
        let limit = match kind.parse_limit(limit) {
            Ok(limit) if limit > top => return Err(RecipeError::Unreadable(kind, top)),
            Ok(limit) if limit >= 0.0 => limit.abs(),
            Err(error @ LimitError::Ambiguous(_)) => return Err(error.into()),
            _ => return Err(RecipeError::NoLimit(kind)),
        };
        let params = self
            .workspace
            .action(action)
            .map_or(&[][..], |action| &action.params);
        let position = params
            .iter()
            .position(|param| param.kind == kind)
            .unwrap_or(0);
        let mut tests: Vec<String> = Vec::new();
        if params
            .get(position)
            .is_some_and(|param| param.maximum.is_none_or(|maximum| maximum > top))
        {
            tests.push("\"e+\" in quantitative_data".into());
            // The largest fractions overflow when they are printed as a percentage.
            tests.extend((kind == Kind::Percent).then(|| "\"inf%\" in quantitative_data".into()));
        }
        if kind == Kind::Money
            && params[..position]
                .iter()
                .any(|param| param.kind == Kind::Percent)
        {
            tests.push("\"e-\" in quantitative_data".into());
        }
        // It comes last, since it skips the whole rule when the gate can read no number, as of a negative amount.
        tests.push(format!("{fact} > {limit}"));
        if tests.len() > 1 {
            self.plan.remarks.push(
                "The gate misreads very large and very small values, so the rule also looks for their exponent.".into(),
            );
        }
        let test = if tests.len() > 1 {
            format!("({})", tests.join(" or "))
        } else {
            tests.concat()
        };
        let name = format!("{action} over {}", kind.show(limit));
        self.add_rule(
            &name,
            &[only(action), format!("and {test}")],
            rejects,
            &format!("Over {}", kind.show(limit)),
        );
        Ok(())
    }

    fn require_reason(&mut self, action: &Action, param: &Param) {
        let is_longer =
            |other: &Param| other.name != param.name && other.name.ends_with(&param.name);
        // Without the bracket or comma before it, the name would also be found at the end of a longer one.
        let openers: &[&str] = if action.params.iter().any(is_longer) {
            &["(", ", "]
        } else {
            &[""]
        };
        let blank = [")", ",", " "].map(|next| {
            let tests = openers.iter().map(|opener| {
                let text = literal(&format!("{opener}{}={next}", param.name));
                format!("{text} in decision_trace")
            });
            tests.collect::<Vec<_>>().join(" or ")
        });
        let condition = [
            only(&action.name),
            format!("and ({}", blank[0]),
            format!("or {}", blank[1]),
            format!("or {})", blank[2]),
        ];
        self.plan.remarks.push("It reads the call itself, since evidence_count also counts earlier calls' reasons. Text that starts with a space counts as blank.".into());
        self.add_rule(
            &format!("{} needs a {}", action.name, param.name),
            &condition,
            self.answers.rejects,
            &format!("Give a {}", param.name),
        );
    }

    fn match_concept(&mut self) -> Result<(), RecipeError> {
        let Answers {
            concept,
            limit,
            fact,
            rejects,
            ..
        } = self.answers;
        let concept = &trimmed_name(concept);
        let name = Some(Concept::key(concept))
            .filter(|name| {
                !name.is_empty() && !name.contains(|c: char| c.is_control() || "\"'\\".contains(c))
            })
            .ok_or(RecipeError::NoConcept)?;
        let threshold = (limit.trim().replace(',', ".").parse::<f64>().ok())
            .filter(|it| (0.0..1.0).contains(it))
            .ok_or(RecipeError::NoThreshold)?;
        if self
            .workspace
            .policy
            .as_ref()
            .is_none_or(|policy| policy.concept(&name).is_none())
        {
            let phrases = Edit::set(
                DocKind::Rules.key("concepts").entry(&name),
                vec![concept.to_lowercase()],
            );
            self.also(
                format!("{name} is a new concept. Give it more phrases under Concepts."),
                phrases,
            );
        }
        let condition = format!(
            "sim({}, \"{name}\") > {threshold}",
            fact.unwrap_or(Fact::RelationType).name()
        );
        self.add_rule(
            &format!("like {}", name.to_lowercase()),
            &[condition],
            *rejects,
            &format!("Looks like {}", name.to_lowercase()),
        );
        Ok(())
    }
}

/// The name, unlike the edge keyword, belongs to one action alone.
fn only(action: &str) -> String {
    format!("provenance == {}", provenance(action))
}

fn provenance(action: &str) -> String {
    literal(&format!("action:{action}"))
}
