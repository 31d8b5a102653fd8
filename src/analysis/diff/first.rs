//! Whether two workspaces differ in any verdict, without the work of listing and describing every difference.

use super::Version;
use super::verdicts::{is_access_edited, is_edited};
use crate::analysis::solver::{Answer, Formula, Group, Question, Solver, Witness};
use crate::progress::Progress;

/// A witness ends in a call whose verdict differs, and rests on no unknown score. A proof says that there is none.
pub fn first_difference(sides: [Version; 2], progress: &Progress) -> Answer {
    let solver = Solver::new(&sides, Question::default(), progress);
    let is_all_touched = is_access_edited(sides[0].0, sides[1].0);
    let (touched, untouched): (Vec<&Group>, Vec<&Group>) =
        (solver.groups.iter()).partition(|group| is_all_touched || is_edited(&solver, group));
    if touched.is_empty() {
        return Answer::Proved;
    }
    let answer = first_of(touched.iter().map(|group| in_group(&solver, group)));
    // An action that was not touched can only differ through what earlier calls left.
    let are_histories_alike = || {
        let alike = solver.history.is_alike_on_all_sides();
        solver.bound().without(&alike).is_empty()
    };
    if matches!(answer, Answer::Witness(_)) || are_histories_alike() {
        return answer;
    }
    let others = untouched.iter().map(|group| in_group(&solver, group));
    first_of([answer].into_iter().chain(others))
}

/// The first witness, or else the first unknown, or else the proof.
fn first_of(answers: impl Iterator<Item = Answer>) -> Answer {
    let mut unknown = None;
    for answer in answers {
        match answer {
            Answer::Witness(_) => return answer,
            Answer::Unknown(why) => unknown = unknown.or(Some(why)),
            Answer::Proved => {}
        }
    }
    unknown.map_or(Answer::Proved, Answer::Unknown)
}

fn in_group<'a>(solver: &Solver<'a>, group: &Group<'a>) -> Answer {
    if solver.should_stop() {
        return Answer::Unknown(solver.why_lost());
    }
    let model = solver.model(group);
    let shows = |witness: &Witness| {
        witness.is_exact() && witness.last_run(0).verdict() != witness.last_run(1).verdict()
    };
    let pairs: Vec<Formula> = model.differences().map(|(_, calls)| calls).collect();
    // Asked all at once, the plainest call wins. Asked apart, a pair that is in doubt cannot hide one that is not.
    match solver.find(&model, &Formula::any(pairs.iter().cloned()), &shows) {
        Answer::Unknown(why) if !solver.should_stop() => {
            let certain = pairs.iter().map(|pair| model.whatever_the_doubts(pair));
            let apart = certain.map(|pair| solver.find(&model, &pair, &shows));
            first_of([Answer::Unknown(why)].into_iter().chain(apart))
        }
        answer => answer,
    }
}
