from trustsurvey.cli import main

main(prog_name="trustsurvey")
