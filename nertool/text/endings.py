"""What may follow a noun inside a Korean word, without making another noun of it."""

import re

_SUFFIX = "씨|님|측|들"
_CASE = "에게서?|한테서?|께서?|에서|에다가?|에|으?로[서써]?|[와과]|하고|이?랑|보다|처럼|같이|만큼|더러|대로"
_DELIMITER = "부터|까지|만|마저|조차|밖에|마다|뿐|보다|처럼|만큼"
_CLOSING = "[은는이가을를의도요]|이?나마?|이?든지?|이?라도|이?야(?:말로)?|[은는]?커녕|아"
_WITH_TOPIC = (
    "에겐|한텐|께선|엔|에선|으론|으?로선|(?:에서|으?로)?(?:까진|부턴|보단)"  # `에게` and `는` as one
)
# The copula. A bare `인` is left out, since it more often makes a noun, as in `현대인`.
_COPULA = (
    "(?:이었|였|입니|이겠|이므로|이기에|이기도|이긴|이니까|이거든|이잖|이어[서도야])[가-힣]*"
    "|이?(?:다|며|고|면서?|지만|죠|란|거나|여서|네요|군요|던|라(?:[고는며면서던]|고[도는]|지만)?)"
    "|이[자지니네]|이에요|예요|인(?:데도?|지는?|가요?|듯|걸)|일(?:까요?|지도?|수록|뿐)|임(?:을|이|은|에도)?"
)
ENDINGS = re.compile(
    f"(?:{_SUFFIX}){{0,2}}(?:{_WITH_TOPIC}|(?:{_CASE})?(?:{_DELIMITER}){{0,2}}(?:으?로|에)?(?:{_CLOSING}|{_COPULA})?)"
)
