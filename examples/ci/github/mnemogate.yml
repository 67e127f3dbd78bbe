# Goes in .github/workflows/. It needs the variables MNEMOGATE_URL and MNEMOGATE_CLIENT (the address
# of the client's wheel or repository), and the secret MNEMOGATE_KEY in an environment named
# mnemogate that only main may use.
name: Steering files
on:
  # This runs main's copy of the workflow, with the key. Never check out or run the branch here.
  pull_request_target:
    branches: [main]
    types: [opened, reopened, synchronize, edited]
  push:
    branches: [main]
permissions:
  contents: read
concurrency: mnemogate-${{ github.event.pull_request.number || 'main' }}
jobs:
  # Named mnemogate, this job would itself pass for the required status.
  report:
    runs-on: ubuntu-latest
    environment: mnemogate
    env:
      MNEMOGATE_URL: ${{ vars.MNEMOGATE_URL }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        env:
          MNEMOGATE_CLIENT: ${{ vars.MNEMOGATE_CLIENT }}
        run: pip install "$MNEMOGATE_CLIENT"
      - name: Review
        if: github.event_name != 'push'
        env:
          MNEMOGATE_KEY: ${{ secrets.MNEMOGATE_KEY }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          LINK: ${{ github.event.pull_request.html_url }}
          AUTHOR: ${{ github.event.pull_request.user.login }}
        # 1 is "not approved", which the mnemogate status shows. With no forge token, drop the ||.
        run: |
          git fetch origin "refs/pull/$NUMBER/head"
          mnemogate-client review --base origin/main --head "$COMMIT" \
            --url "$LINK" --author "$AUTHOR" || [ $? = 1 ]
      - name: Merged
        if: github.event_name == 'push'
        env:
          MNEMOGATE_KEY: ${{ secrets.MNEMOGATE_KEY }}
        run: mnemogate-client merged
