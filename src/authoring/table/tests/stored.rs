//! Rows that release 0.1.0 compiled. The file has its documents, and the rows that its `table --json` printed for them.

use super::*;
use crate::testing::workspace;

fn stored() -> (Workspace, Json) {
    let mut files: Json = include_str!("../../../../tests/data/rows-of-release-0.1.json")
        .parse()
        .unwrap();
    let tables = files.as_object_mut().unwrap().remove("tables").unwrap();
    (workspace(files), tables)
}

fn tables(workspace: &Workspace) -> Json {
    let rows = |action: &Action| {
        let reading = read_table(workspace, action);
        assert_eq!(reading.others, []);
        (action.name.clone(), json!(reading.table.rows))
    };
    workspace.actions().map(|it| rows(it)).collect()
}

#[test]
fn they_open_as_the_same_rows_in_any_currency_and_after_they_are_compiled_again() {
    let (mut workspace, expected) = stored();
    assert_eq!(tables(&workspace), expected);
    workspace = edited(
        &workspace,
        &[Edit::set(DocKind::Settings.key("currency"), "€")],
    );
    assert_eq!(tables(&workspace), expected);
    for name in ["Claim", "Order"] {
        let again = compile_again(&workspace, workspace.action(name).unwrap()).unwrap();
        assert!(again.stranded.is_empty() && !again.written.edits.is_empty());
        workspace = edited(&workspace, &again.written.edits);
    }
    assert_eq!(tables(&workspace), expected);
    assert_eq!(
        lines(&workspace)[1],
        "category: meals, hotel; total: > €75 => reject (off)"
    );
    assert!(lines(&workspace)[2].contains(r#"actor: "principal""#));
}
