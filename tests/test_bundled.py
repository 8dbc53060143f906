"""A floor on the bundled models' F1, over model-written sentences that no model was trained on."""

import pytest

import nertool

SENTENCES = {
    "en": """\
<Priya Raman:PER> left <Siemens:ORG> in the spring and now runs a bakery in <Leeds:LOC>.
Floods closed the road between <Nairobi:LOC> and <Mombasa:LOC>, the <Red Cross:ORG> said.
"We will appeal," said <Jonas Weber:PER>, a lawyer for <Deutsche Bank:ORG>.
<Arsenal:ORG> signed the winger <Luis Ortega:PER> from <Real Betis:ORG>.
The <World Health Organization:ORG> sent two teams to <Haiti:LOC>.
<Hannah Cole:PER> and her brother <Sam:PER> grew up near <Lake Michigan:LOC>.
Shares of <Toyota:ORG> and <Honda:ORG> slipped in <Tokyo:LOC>.
A court in <Madrid:LOC> cleared the former minister <Elena Soler:PER>.
Researchers at <Stanford University:ORG> studied glaciers in <Greenland:LOC>.
Nobody expected the meeting to run so late.
President <Amadou Diallo:PER> will visit <Brazil:LOC> and <Argentina:LOC>.
<Microsoft:ORG> hired <Karen Liu:PER> to lead its office in <Singapore:LOC>.
""",
    "ko": """\
<한지민:PER> 교수는 <대구:LOC>에서 열린 토론회에 참석했다.
<현대자동차:ORG>가 <울산:LOC>에 새 공장을 짓는다.
<이도현:PER> 씨는 <제주도:LOC>로 여행을 떠났다.
<국토교통부:ORG>는 도로 공사를 서두르기로 했다.
<오세린:PER> 대표는 <네이버:ORG>와 계약을 맺었다고 밝혔다.
폭우로 <강릉:LOC>과 <속초:LOC>를 잇는 길이 막혔다.
<서울대학교:ORG> 연구진이 새로운 소재를 개발했다.
<최민호:PER> 감독은 <전주:LOC>에서 영화를 찍었다.
회의가 이렇게 길어질 줄은 아무도 몰랐다.
<한국은행:ORG>은 기준금리를 그대로 두었다.
<정우성:PER>과 <김혜수:PER>가 시상식에 나란히 섰다.
""",
}


@pytest.mark.parametrize("lang", SENTENCES)
def test_the_bundled_models_find_plain_names(tmp_path, lang):
    (tmp_path / "gold.txt").write_text(SENTENCES[lang], encoding="utf-8")
    found = nertool.evaluate(tmp_path / "gold.txt", model="builtin", labels="PER,ORG,LOC")
    assert found.scores.micro.f1 >= 90
