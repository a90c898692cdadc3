"""The words for who people are, for where they live, and for the parts of a house."""

from agents.runtime.gate.phrases import any_of

IDENTITY = any_of(
    r"""(?:non)?whiter?, non white, black, brown, caucasian, anglo, african, asian, hispanic,
    latin[oax]e?, chicano, native american, indigenous, tribal, middle eastern, arab, european,
    pacific islander, caribbean, mexican, chinese, indian, vietnamese, korean, japanese, filipino,
    taiwanese, cuban, puerto rican, dominican, haitian, jamaican, salvadoran, guatemalan, colombian,
    venezuelan, brazilian, portuguese, italian, irish, polish, russian, ukrainian, german, greek,
    armenian, persian, iranian, pakistani, bangladeshi, afghan, syrian, lebanese, turkish, israeli,
    somali, ethiopian, nigerian, hmong, cambodian, thai, desi, \w+ american, \w+ speaking,
    (?:foreign|native|american|us) born, foreign, immigrant, migrant, refugee, expat, minority,
    ethnic, interracial, mixed race, christian, catholic, protestant, evangelical, baptist,
    lutheran, methodist, mormon, lds, amish, jewish, orthodox, hasidic, muslim, islamic, hindu,
    sikh, buddhist, atheist, secular, religious, observant, devout, church ?going, churchgoing,
    churchy, pious, god fearing, gay, lesbian, lgbtq?\+?, queer, transgender, same sex, disabled,
    handicapped, mentally ill, able bodied, wasp, gentile, non christian, jain, nepali, laotian,
    indonesian, samoan, tongan, hawaiian, peruvian, honduran, ecuadorian, egyptian, iraqi,
    palestinian, kurdish, bosnian, albanian, romanian, slavic, scandinavian, punjabi, latin"""
)
GROUP = any_of(
    r"""blacks, whites, caucasians, anglos, africans, asians, hispanics, latin[oa]s, arabs,
    mexicans, indians, koreans, filipinos, cubans, haitians, italians, russians, somalis, armenians,
    pakistanis, puerto ricans, (?:african|asian|native|mexican) americans, foreigners, immigrants,
    migrants, refugees, illegals, minorities, (?:people|families|residents) of color,
    \w+ speakers(?= (?:live|in|on|near|around|there|here)), christians, catholics, protestants,
    evangelicals, baptists, mormons, jews, muslims, hindus, sikhs, buddhists, atheists, churchgoers,
    believers, gays, lesbians"""
)
HOMELAND = any_of(
    r"""abroad, overseas, other countries, (?:\w+ )?(?:asia|africa|europe),
    (?:central|south|latin) america, the (?:middle east|caribbean|philippines), mexico, india,
    china, korea, vietnam, cuba, haiti, russia, ukraine, somalia, ethiopia, nigeria, pakistan, iran,
    iraq, syria, afghanistan, el salvador, guatemala, honduras, venezuela"""
)
HOUSEHOLDS = any_of(
    r"""famil(?:y households|ies), kids, children, toddlers, teenagers, teens, babies, strollers,
    parents, moms, retirees, retired (?:people|couples|folks), seniors, elderly, singles, couples,
    (?:older|old|single|young|childless|married) (?:people|folks|residents|adults|owners),
    empty nesters, young professionals, bachelors, newlyweds, single (?:mothers|men|women), men,
    women,
    (?:people|residents|neighbors|adults|tenants) (?:with|in) (?:disabilities|wheelchairs|mental illness|recovery),
    (?:someone|anyone|a person) (?:in a wheelchair|with a disability),
    the (?:mentally ill|disabled|handicapped), (?:a )?single professionals?, youngsters,
    little ones, grandparents, widows, millennials, boomers, college students"""
)
PEOPLE = any_of(
    """families, residents, people, persons, folks, neighbou?rs?, households, populations?,
    (?:home)?owners, renters, tenants, buyers, couples, professionals, crowd, presence, majority,
    kids, children, students, faces, makeup, retirees, newcomers, locals, family(?! room), couple,
    m[ae]n, wom[ae]n, bunch, parish, congregations?, influence, descent, origin, ancestry, roots,
    heritage, backgrounds?, vibe, stronghold, hub, element, clientele, demographic, minority,
    homeowner, (?:\\w+ )?workers, engineers, arrivals, transplants, types,
    contingent, share, concentration, percentage, base, diaspora, cohort"""
)
PLACE = any_of(
    """neighbou?rhoods?, (?<!dining.)(?<!living.)(?<!play.)(?<!sitting.)(?<!outdoor.)areas?,
    communit(?:y|ies)(?! cent), enclaves?, suburbs?, districts?, pockets?,
    (?:parts?|sides?|ends?) of (?:town|the city), towns?, zip(?: code)?s?, blocks?, streets?,
    subdivisions?, sections?, corridor"""
)
WHERE = rf"""(?:{PLACE}|{
    any_of('''buildings?, complex, development, cul de sac, road, next door, nearby, around here,
    there(?! (?:is|are)), here, somewhere, anywhere, lives?, living(?! (?:room|area|space)), moving in, moved in,
    neighbou?rs, residents, owners, households''')
})"""
THING = any_of(
    r"""kitchens?, cabinets?, cabinetry, counter\w*, walls?, paint\w*, trim, tiles?, floor\w*,
    appliances?, interior, exterior, inside, siding, roof, fence, doors?, bath\w*, rooms?, brick,
    stucco, marble, granite, decor, palette, colors?, finish\w*, fixtures?, carpet\w*, style,
    design, architecture, facade, house, lawn, grass, water, restaurants?, food, cuisine, photos?,
    alarm, switch, system, heater"""
)
