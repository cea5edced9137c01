from fanwright.cli import program

program()
