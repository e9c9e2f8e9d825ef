jobs:
  test:
    strategy:
      matrix:
        node: [18.x, 22.x]  #~ ts-node-version
    services:
      data:
        image: postgres:16
    steps:
      - with: {node-version: "20"}
