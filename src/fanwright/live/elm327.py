"""An ELM327 adapter on a serial port, through py-obdii."""

from typing import Any

from fanwright.live.obd import library

_SEARCH_S = 15.0  # the adapter tries each protocol in turn, and the slow ones take seconds


class Elm327:
    def __init__(self, port: str) -> None:
        self._obdii = library("obdii", "elm327")
        self._port = port
        self._connection: Any = None

    def open(self) -> None:
        connection = self._connection = self._obdii.Connection(self._port, auto_connect=False, log_handler=None)
        # py-obdii's own last step picks a protocol without asking the car, and so always picks CAN.
        connection.init_sequence[-1] = self._find_protocol
        connection.connect(timeout=_SEARCH_S)

    def _find_protocol(self) -> None:
        obdii, connection = self._obdii, self._connection
        connection.query(obdii.at_commands.SET_PROTOCOL(0))
        connection.query(obdii.commands[1][0])
        number = connection.query(obdii.at_commands.DESC_PROTOCOL_N).raw.strip(b"\r\n> ")[-1:]
        if number in (b"", b"0"):
            raise ConnectionError("the adapter finds no car")
        connection.protocol = obdii.Protocol(int(number, 16))
        connection.protocol_handler = connection.protocol_handler.get_handler(connection.protocol)

    def ask(self, pid: int) -> int | None:
        try:
            response = self._connection.query(self._obdii.commands[1][pid])
        except library("obdii.errors", "elm327").ResponseBaseError:  # NO DATA and its like
            return None
        if not response.raw.endswith(b">"):
            raise TimeoutError("the adapter does not answer")
        # py-obdii takes whichever computer speaks first, and does not check which question it answers.
        for _, data in sorted((response.messages or {}).items()):
            if len(data) == 1 and f"41 {pid:02X} {data[0]:02X}".encode() in response.raw:
                return int(data[0])
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
