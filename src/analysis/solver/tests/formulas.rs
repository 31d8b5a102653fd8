//! The operations that rearrange variables, against truth tables.

use proptest::prelude::*;

use crate::analysis::solver::choice::Variables;
use crate::analysis::solver::formula::{Formula, Variable, set_budget};

/// With gaps between them, as real variables have.
const BITS: [Variable; 5] = [3, 4, 900, 15_000, 59_999];
const ROWS: usize = 1 << BITS.len();

/// The bit of a row's number that holds the variable at `place`.
fn mask(place: usize) -> usize {
    1 << (BITS.len() - 1 - place)
}

fn formula(holds: impl Fn(usize) -> bool) -> Formula {
    Formula::from_truth_table(&BITS, &Vec::from_iter((0..ROWS).map(holds)))
}

/// Some variables are left unused, since that is when a plain renaming is enough.
fn a_table() -> impl Strategy<Value = Vec<bool>> {
    (any::<[bool; ROWS]>(), 0..ROWS)
        .prop_map(|(table, used)| (0..ROWS).map(|row| table[row & used]).collect())
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn hiding_leaves_what_holds_for_some_hidden_values(one in a_table(), other in a_table(), hidden in 0..ROWS) {
        let is_hidden = |variable| hidden & mask(BITS.binary_search(&variable).unwrap()) != 0;
        let found = formula(|row| one[row]).and_exists(&formula(|row| other[row]), is_hidden);
        let expected = formula(|row| (0..ROWS).any(|it| it & !hidden == row & !hidden && one[it] && other[it]));
        prop_assert!(found.iff(&expected).is_always());
    }

    #[test]
    fn swapping_exchanges_the_values_of_each_pair(table in a_table(), places in Just(vec![0, 1, 2, 3, 4]).prop_shuffle()) {
        let pairs = [(places[0], places[1]), (places[2], places[3])];
        let swapped = |row: usize, (one, other): &(usize, usize)| {
            let both = mask(*one) | mask(*other);
            if (row & both).count_ones() == 1 { row ^ both } else { row }
        };
        let found = formula(|row| table[row]).swapping(&pairs.map(|(one, other)| (BITS[one], BITS[other])));
        prop_assert!(found.iff(&formula(|row| table[pairs.iter().fold(row, swapped)])).is_always());
    }

    #[test]
    fn the_cases_that_a_formula_allows_are_those_it_was_made_of(is_chosen in prop::collection::vec(any::<bool>(), 1..20)) {
        let choice = Variables::for_edge().interleaved(is_chosen.len(), 2).remove(1);
        prop_assert_eq!(&choice.cases_allowed_by(&choice.such_that(|case| is_chosen[case])), &is_chosen);
        prop_assert!(!choice.cases_allowed_by(&Formula::over_budget()).contains(&false));
    }

    #[test]
    fn many_formulas_join_as_they_would_one_by_one(tables in prop::collection::vec(a_table(), 0..5)) {
        let formulas = || tables.iter().map(|table| formula(|row| table[row]));
        prop_assert!(Formula::all(formulas()).iff(&formula(|row| tables.iter().all(|it| it[row]))).is_always());
        prop_assert!(Formula::any(formulas()).iff(&formula(|row| tables.iter().any(|it| it[row]))).is_always());
    }
}

/// What is remembered must cost what it cost to work out, or an answer would depend on the questions before it.
#[test]
fn a_remembered_result_is_lost_to_a_budget_that_would_not_have_covered_it() {
    let [odd, high] = [
        formula(|row| row.count_ones() % 2 == 1),
        formula(|row| row > 10),
    ];
    assert!((&odd & &high).is_possible());
    set_budget(3);
    assert!((&odd & &high).is_over_budget());
    set_budget(usize::MAX);
    assert!((&odd & &high).is_possible());
}
