from diglot.cli import main

main(prog_name="diglot")
