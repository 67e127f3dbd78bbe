# Include it from .gitlab-ci.yml. It needs the variables MNEMOGATE_URL, MNEMOGATE_CLIENT (the address
# of the client's wheel or repository) and MNEMOGATE_KEY (masked, and not protected).
.mnemogate:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
  before_script:
    - pip install "$MNEMOGATE_CLIENT"

mnemogate-review:
  extends: .mnemogate
  resource_group: mnemogate-$CI_MERGE_REQUEST_IID
  rules:
    - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == $CI_DEFAULT_BRANCH
  script:
    - git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    # 1 is "not approved", which the mnemogate status shows. With no forge token, drop the ||.
    - >-
      mnemogate-client review --base "origin/$CI_DEFAULT_BRANCH"
      --url "$CI_MERGE_REQUEST_PROJECT_URL/-/merge_requests/$CI_MERGE_REQUEST_IID"
      --author "$GITLAB_USER_LOGIN" || [ $? = 1 ]

mnemogate-merged:
  extends: .mnemogate
  resource_group: mnemogate-merged
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - mnemogate-client merged

# Opens a merge request when approved text, such as a shared rulebook, is newer than the default
# branch's. It needs a pipeline schedule, and MNEMOGATE_PUSH_TOKEN (masked and protected): a project
# access token with the Developer role and write_repository.
mnemogate-pull:
  extends: .mnemogate
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $MNEMOGATE_PUSH_TOKEN
  script:
    - mnemogate-client pull
    - git add --all
    - if git diff --cached --quiet; then exit 0; fi
    - git -c user.name=Mnemogate -c user.email=mnemogate@invalid commit -m "Pull approved text"
    - >-
      git push --force -o merge_request.create
      "$CI_SERVER_PROTOCOL://mnemogate:$MNEMOGATE_PUSH_TOKEN@${CI_PROJECT_URL#*://}.git"
      HEAD:refs/heads/mnemogate-pull
