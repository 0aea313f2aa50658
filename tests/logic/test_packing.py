import json

from pbverify.kernel import symbols as s
from pbverify.kernel.terms import variable
from pbverify.kernel.types import REAL
from pbverify.language.printers.text import show
from pbverify.logic.packing import pack, shared_by, unpack


def through_json(packed):
    return json.loads(json.dumps(packed))


def test_equal_terms_keep_their_own_names_for_bound_variables():
    terms = [s.forall(x, s.LE(x, x)) for x in (variable("a", REAL), variable("b", REAL))]
    assert list(map(show, unpack(through_json(pack([terms])))[0])) == ["for all a: a <= a", "for all b: b <= b"]


def test_variables_are_new_and_keep_their_order():
    first, second = variable("x", REAL), variable("x", REAL)
    ((later, earlier),) = unpack(pack([[second, first]]))
    assert second.key < earlier.key < later.key


def test_an_answer_about_a_copy_comes_back_about_the_original(loader):
    (claim,) = loader.load_text("use learning\ntheorem t\nfix P, Q << P\nR(Q) <= KL(Q, P) + cosh(1/3)").claims
    (copies,) = unpack(pack([[claim.conclusion]]))
    assert copies != [claim.conclusion]
    answer = pack([[copies[0].args[1], None]], shared_by(copies))
    assert unpack(through_json(answer), shared_by([claim.conclusion])) == [[claim.conclusion.args[1], None]]
