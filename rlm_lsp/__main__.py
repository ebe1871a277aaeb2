from rlm_lsp.cli import main

raise SystemExit(main())
