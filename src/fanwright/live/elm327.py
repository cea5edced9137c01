"""An ELM327 adapter, through py-obdii."""

from typing import Any

from fanwright.live.adapter_line import AdapterLine
from fanwright.live.obd import data_bytes, library


class Elm327:
    def __init__(self, where: str) -> None:
        self._obdii = library("obdii", "elm327")
        library("obdii.transports.transport_base", "elm327").TransportBase.register(AdapterLine)
        self._line = AdapterLine(where)
        self._connection: Any = None

    def open(self) -> None:
        connection = self._connection = self._obdii.Connection(self._line, auto_connect=False, log_handler=None)
        # py-obdii's own last step picks a protocol without asking the car, and so always picks CAN.
        connection.init_sequence[-1] = self._find_protocol
        try:
            connection.connect()
        except ConnectionError as error:
            raise error.__cause__ or error from None

    def _find_protocol(self) -> None:
        obdii, connection = self._obdii, self._connection
        connection.query(obdii.at_commands.SET_PROTOCOL(0))
        self._query(0)
        number = connection.query(obdii.at_commands.DESC_PROTOCOL_N).raw.strip(b"\r\n> ")[-1:]
        if number in (b"", b"0"):
            raise ConnectionError("the adapter answers, but finds no car; is the key on?")
        connection.protocol = obdii.Protocol(int(number, 16))
        connection.protocol_handler = connection.protocol_handler.get_handler(connection.protocol)

    def _query(self, pid: int) -> Any:
        try:
            return self._connection.query(self._obdii.commands[1][pid])
        except library("obdii.errors", "elm327").ResponseBaseError:  # NO DATA and its like
            return None

    def ask(self, pid: int) -> int | None:
        if not (response := self._query(pid)):
            return None
        # py-obdii takes whichever computer speaks first, and does not check which question it answers.
        for _, data in sorted((response.messages or {}).items()):
            answer = bytes([0x41, pid, *data]).hex(" ").upper()
            if len(data) == data_bytes(pid) and answer.encode() in response.raw:
                return int.from_bytes(data)
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
