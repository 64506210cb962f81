from rinkside_cli.main import main

main()
