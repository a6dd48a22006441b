from touchline.cli import main

main(prog_name="touchline")
