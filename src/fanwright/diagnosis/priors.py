"""What the diagnosis believes before it has seen the car. All of it is estimated; none is measured.

Each kind of part states its own failure rates, each kind of observation its own errors, and each way of differing
from a description its own odds.
"""

HEALTHY = 0.15  # of cars that come with a complaint
HEALTHIER_AFTER_A_REPAIR = 32.0  # times the odds, which makes 85 %
HEALTHIER_WITH_NO_COMPLAINT = 23.0  # which makes 80 %
SECOND_FAULT = 0.1  # of faulty cars
COMES_AND_GOES = 0.12  # of faulty cars
THERE_NOW = 0.5  # that such a fault is there in any one entry
NOT_AS_DESCRIBED = 0.03  # that a car differs from its description in a way that we do not model
UNLIKE_ITS_FAMILY = 0.1  # the same, where its description is a generic one
SOMETHING_ELSE = 0.01  # that its fault is none that we model
UNNOTICED = 0.02  # the weight of a fault that changes nothing a driver could notice
UNMENTIONED = 0.2  # and of one that a driver would notice, but that is not what they came about
HEARD = 100.0  # and of one whose only sign is a noise, once that is spoken of. Its own rate is for when it is not
NEW_PART = 0.15  # the weight of a fault in a part that has just been replaced
OUTLASTS_ITS_REPAIR = 0.03  # and of one whose very repair has been tried, with no change
LEFT_BY_A_REPAIR = 3.0  # and of one that such a job may leave behind, as a refill does air
PART_MISTAKEN = 0.05  # the weight of a circuit that lacks a part which the owner has tested
SKIPPED_AS_MISSING = 3.0  # what is added to its weight of 1, for each skipped step that needs a part which it lacks
HAS_RUN_HOT = 0.88  # that a car has been through all its stages since the fault arose

# How well a report fits when it should not fit at all. A slip is mended by looking again; a misreading is not.
SLIP, MISREADING = 0.011, 0.004
WRONG_REPORT = SLIP + MISREADING
IF_UNCOMMON = 0.3  # of those, for an answer that a mistake would seldom give

MISREMEMBERED = 0.06  # the least fit of a test that is told from memory, and may not have been done as we would do it
BLUR, BLUR_OF_A_GAUGE = 0.06, 0.4  # the share of a car's fit that is taken from the cars like it
ANY_ANSWER = 0.3  # its fit to a circuit that lacks what was observed
HIDDEN_BY_ANOTHER = 0.05  # that a test misses a fault which it would show, because of a second one

# In a car that we do not model: the share of indirect reports that are upset, and how well an answer then fits.
# A difference that has shown once, such as a relay taken for another, is likely to show again.
UPSET_AT_FIRST, UPSET_OFTEN = 0.25, 0.6
IF_UPSET, UNCOMMON_IF_UPSET = 0.35, 0.05

COLD_C = 7.0  # the standard deviation of a cold engine, about 20 °C
AC_KPA = (850.0, 1950.0)  # the range of a running A/C whose pressure nobody has read
LOW_CHARGE_KPA = 250.0
