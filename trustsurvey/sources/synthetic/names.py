"""Made-up names, from lists short enough that most people know two namesakes."""

import unicodedata

_GIVEN_NAMES = """
    Ada Adrián Agnieszka Aiko Amélie Amir Ana André Anja Antonín Astrid Ayşe Beatriz Björn Bruno
    Camille Chloé Chidi Clara Damir Daniel Dóra Eilís Elena Élodie Emil Emma Fatima Felix
    François Gaël Hana Hugo Ines Iñaki Iva Ivan Jakub Jana João Jonas José Józef Jürgen Kaito
    Katarina Lars Laura Léa Leila Linh Luca Lucía Luka Łukasz Maja Marek María Marko Matea Mateo
    Mei Mia Nia Nikola Noah Noémie Nuno Olga Omar Óscar Petra Priya Rafael Renée Sanja Sara Seán
    Sofia Søren Tariq Thảo Tomás Tomislav Vera Yara Yusuf Željka Zoë Zoran
"""
GIVEN_NAMES = _GIVEN_NAMES.split()
_FAMILY_NAMES = """
    Adeyemi Álvarez Andersen Babić Bauer Becker Bianchi Björklund Brown Çelik Chen Conceição
    Costa D'Angelo Demir Dubois Dvořák Eriksson Fernández Ferrari Fischer García Gonçalves
    Haddad Hansen Horvat Ito Jansen Jovanović Jurić Kaya Khan Kim Knežević Kovač Kovačević
    Kowalczyk Lefèvre Lindström López Marić Martin Mensah Moreau Müller Muñoz Nagy Nguyễn
    Nielsen Novak Novák Nowak Núñez O'Brien Okafor Öztürk Patel Pérez Petrović Popescu Rossi
    Santos Sato Schäfer Schmidt Sharma Silva Šimić Smith Sørensen Szabó Tanaka Taylor Tóth Trần
    Virtanen Vuković Wagner Weiß Wójcik
"""
FAMILY_NAMES = _FAMILY_NAMES.split()


def name_and_handle(person: int, draw: int) -> tuple[str, str]:
    """A name chosen by the random number `draw`, and a handle that only `person` has."""
    given = GIVEN_NAMES[draw % len(GIVEN_NAMES)]
    family = FAMILY_NAMES[draw // len(GIVEN_NAMES) % len(FAMILY_NAMES)]
    plain = unicodedata.normalize("NFKD", given).encode("ascii", "ignore").decode().lower()
    return f"{given} {family}", f"@{plain}{person}"
