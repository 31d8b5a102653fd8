//! Common rules from a few answers. All but the one that matches a concept are rows for the compiler.

mod error;
mod tiers;

pub use error::RecipeError;

use crate::authoring::{table, trimmed_name};
use crate::condition::{CellError, Condition, Op, Row, Subject};
use crate::document::{DocKind, Edit};
use crate::engine::coerce::{Kind, LimitError, Param, number_json};
use crate::engine::rules::similarity::Concept;
use crate::engine::rules::writing::literal;
use crate::engine::rules::{Fact, Outcome, Policy};
use crate::engine::workspace::Workspace;
use crate::engine::workspace::policy::append_rule;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recipe {
    #[default]
    RequireReason,
    MatchConcept,
    LimitsByRole,
}

impl Recipe {
    pub const ALL: [Self; 3] = [Self::RequireReason, Self::MatchConcept, Self::LimitsByRole];

    pub fn title(self) -> &'static str {
        match self {
            Self::RequireReason => "Require a reason",
            Self::MatchConcept => "Match a concept",
            Self::LimitsByRole => "Limits by role",
        }
    }

    /// The kind of param that it is about.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::LimitsByRole => Some(Kind::Money),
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
        writer.make_fit(param, wanted);
        match answers.recipe {
            Recipe::LimitsByRole => writer.limits_by_role(action)?,
            _ => writer.require_reason(&action.name, &param.name)?,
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

    fn reason_or<'r>(&'r self, usual: &'r str) -> String {
        let own = Some(self.answers.reason.trim()).filter(|reason| !reason.is_empty());
        own.unwrap_or(usual).replace(char::is_control, " ")
    }

    fn add_row(
        &mut self,
        action: &str,
        name: &str,
        when: Condition,
        rejects: bool,
        usual_reason: &str,
    ) -> Result<(), RecipeError> {
        let outcome = if rejects {
            Outcome::Reject
        } else {
            Outcome::Flag
        };
        let row = Row {
            name: table::free_rule_name(&self.workspace, name),
            ..Row::new(vec![when], outcome, self.reason_or(usual_reason))
        };
        let written = table::put(&self.workspace, action, &[row])?;
        (self.plan.remarks).extend(written.adjustments.iter().map(ToString::to_string));
        self.plan.text += &format!("{}\n\n", written.texts.concat());
        self.apply(written.edits);
        Ok(())
    }

    /// No call may leave out the param that a recipe is about.
    fn make_fit(&mut self, param: &Param, wanted: Kind) {
        let name = &param.name;
        if wanted == Kind::Text && param.kind != wanted {
            let remark = format!(
                "{name} becomes {}, so that the audit keeps it as evidence.",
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
    }

    /// Neither the row's name nor its reason quotes the limit, so both stay true when it moves.
    fn cap(&mut self, action: &str, role: &str, limit: &str) -> Result<(), RecipeError> {
        let name = &self.answers.param;
        let param = self
            .workspace
            .action(action)
            .and_then(|it| it.param(name))
            .ok_or(RecipeError::NoAction)?;
        if let Some(other) = param.currency.other_in(limit) {
            let (other, own) = (other.into(), param.currency.name().into());
            return Err(CellError::OtherCurrency { other, own }.into());
        }
        let limit = match param.kind.parse_limit(limit) {
            Ok(limit) if limit >= 0.0 => limit.abs(),
            Err(error @ LimitError::Ambiguous(_)) => return Err(error.into()),
            _ => return Err(RecipeError::NoLimit),
        };
        let is_over = Condition::new(
            Subject::Argument(name.clone()),
            Op::Greater,
            number_json(limit),
        );
        self.add_row(
            action,
            &format!("Limit for {role}"),
            is_over,
            true,
            &format!("Over the limit for {role}"),
        )
    }

    fn require_reason(&mut self, action: &str, param: &str) -> Result<(), RecipeError> {
        self.plan.remarks.push("It reads the call itself, since evidence_count also counts earlier calls' reasons. Text that starts with a space counts as blank.".into());
        for (op, text, what) in [
            (Op::Equal, "", "a"),
            (Op::StartsWith, " ", "more than spaces as its"),
        ] {
            let is_blank = Condition::new(Subject::Argument(param.into()), op, text);
            let name = format!("{action} needs {what} {param}");
            self.add_row(
                action,
                &name,
                is_blank,
                self.answers.rejects,
                &format!("Give a {param}"),
            )?;
        }
        Ok(())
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
        let reason = self.reason_or(&format!("Looks like {}", name.to_lowercase()));
        let then = format!(
            "{}({})",
            if *rejects { "reject" } else { "flag" },
            literal(&reason)
        );
        let policy =
            (self.workspace.policy.clone()).unwrap_or_else(|| Policy::new("", Vec::new()).into());
        let name = format!("like {}", name.to_lowercase());
        self.apply(vec![append_rule(&policy, &name, &[condition], &then)]);
        let now = self.workspace.policy.as_ref();
        let added = now.and_then(|now| now.text.get(policy.text.trim_end().len()..));
        self.plan.text += added.unwrap_or_default();
        Ok(())
    }
}
