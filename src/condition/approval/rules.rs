//! The text of an approval's rules.

use std::collections::HashSet;

use super::routes::Piece;
use super::{COMMENT, Plan};
use crate::condition::Row;
use crate::condition::blocks::{Block, blocks};
use crate::condition::compile::{
    Body, Compiler, Note, Obstacle, Part, Why, json_comment, plain_rule_text,
};
use crate::engine::coerce::Kind;
use crate::engine::rules::Outcome;
use crate::engine::rules::writing::rule_name;
use crate::engine::workspace::Workspace;
use crate::words::unused_name;

impl Plan {
    /// For a workspace that has the approval's actions and states.
    pub fn rules(&self, workspace: &Workspace) -> Result<Vec<String>, Why> {
        let approval = &self.approval;
        let incomplete = || Why::Approval(Obstacle::Incomplete);
        let [request, approve] =
            [&approval.request, &approval.approve].map(|it| workspace.action(it));
        let (request, approve) = request.zip(approve).ok_or_else(incomplete)?;
        let compiler = Compiler::new(request);
        let to = request.to_param.as_ref().ok_or_else(incomplete)?;

        let blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
        let others = blocks.iter().filter(|it| !self.is_own(it));
        let mut taken = HashSet::<String>::from_iter(others.map(|it| it.rule.name.to_string()));
        let mut rule = |stem: String, comments: &[String], body: Body, reason: String| {
            let name = unused_name(&rule_name(&stem), " ", |name| taken.contains(name));
            taken.insert(name.clone());
            plain_rule_text(&name, comments, &body, (Outcome::Reject, &reason))
        };

        let mut rules = Vec::new();
        for piece in &self.pieces {
            let (part, state) = (self.part(piece, &compiler), self.route(&piece.needs));
            let calls = compiler.misrouted(&part).ok_or_else(incomplete)?;
            let who = if piece.needs.is_empty() {
                "no approval".into()
            } else {
                piece.needs.to_string()
            };
            rules.push(rule(
                format!("Wrong route: {} needs {who}", request.name),
                &[part.comment()],
                calls.body(&compiler)?,
                format!("This needs {who}: send it with {to} = {state}"),
            )?);
        }

        let part = Part {
            of: approval.request.clone(),
            ..Part::default()
        };
        let text = request.params.iter().find(|it| it.kind == Kind::Text);
        let waits = compiler
            .is_not_sent_to(&self.target)
            .ok_or_else(incomplete)?;
        rules.push(rule(
            format!("Unexplained request: {}", request.name),
            &[part.comment()],
            compiler.evidence_body(false, &[waits])?,
            format!(
                "A request for approval must fill in {}",
                text.ok_or_else(incomplete)?.name
            ),
        )?);
        rules.push(rule(
            format!("Own request: {}", approve.name),
            &[part.comment(), json_comment(COMMENT, approval)],
            Compiler::new(approve).evidence_body(true, &[])?,
            "Nobody approves what they asked for or wrote on".into(),
        )?);
        Ok(rules)
    }

    fn part(&self, piece: &Piece, compiler: &Compiler) -> Part {
        let cells = |row: &Row| Note::of(row, false, &compiler.columns).into_cells();
        Part {
            of: self.approval.request.clone(),
            route: Some(self.route(&piece.needs).clone()),
            when: piece.when.iter().map(cells).collect(),
            unless: piece.unless.iter().map(cells).collect(),
        }
    }

    fn is_own(&self, block: &Block) -> bool {
        Part::in_text(&block.text).is_some_and(|it| it.of == self.approval.request)
    }

    /// Whether its rules are just these, and are all on.
    pub fn has_rules(&self, workspace: &Workspace, rules: &[String]) -> bool {
        let mut blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
        blocks.retain(|it| self.is_own(it));
        let is_same = |(block, rule): (&Block, &String)| {
            block.is_on && block.text.trim().lines().eq(rule.lines())
        };
        blocks.len() == rules.len() && blocks.iter().zip(rules).all(is_same)
    }
}
