# Copy this file to .github/workflows/policy.yml, and check_policy.py to .github/check_policy.py.
name: Policy
on: pull_request
permissions:
  contents: read
env:
  POLICY: policy # The workspace's folder in this repository.
jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The comparison needs the base branch.
      - name: Install Gatewright
        env:
          SOURCE: ${{ vars.GATEWRIGHT_GIT }}
        run: cargo install --locked --no-default-features --git "$SOURCE" gatewright
      # If rules use sim() or similar(), add this step:
      # - run: gatewright model "$POLICY"
      - name: Check the policy
        run: python3 .github/check_policy.py "$POLICY" --base "origin/$GITHUB_BASE_REF" --min-coverage 100 --min-score 90
      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: policy-results
          path: policy-results
