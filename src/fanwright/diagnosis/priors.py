"""What the diagnosis believes before it has seen the car. All of it is estimated; none is measured.

Each kind of part states its own failure rates, and each kind of observation its own errors.
"""

HEALTHY = 0.25  # of cars that come with a complaint
SECOND_FAULT = 0.1  # of faulty cars
UNNOTICED = 0.02  # the weight of a fault that changes nothing a driver could notice
NEW_PART = 0.15  # the weight of a fault in a part that has just been replaced
WRONG_REPORT = 0.015  # how well any report fits when it should not fit at all
HAS_RUN_HOT = 0.88  # that a car has been through all its stages since the fault arose

COLD_C = 6.0  # the standard deviation of a cold engine, about 20 °C
AC_KPA = (850.0, 1950.0)  # the range of a running A/C whose pressure nobody has read
