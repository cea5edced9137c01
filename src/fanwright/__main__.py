from fanwright.cli import main

main()
