"""The check of includes, run on small trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).with_name("includes.py")


class IncludesTest(unittest.TestCase):
    def faults(self, includes: dict[str, str]) -> list[str]:
        """What the check says of files that each include one header, on their second line."""
        with tempfile.TemporaryDirectory() as root:
            Path(root, "server/puzzles").mkdir(parents=True)
            for file, header in includes.items():
                Path(root, file).parent.mkdir(parents=True, exist_ok=True)
                Path(root, file).write_text(f"// A file.\n#include {header}\n")
            command = [sys.executable, str(SCRIPT), root]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr.splitlines()

    def test_includes_along_the_arrows_pass(self) -> None:
        allowed = {
            "server/grading/reading/a.cc": '"base/text.h"',
            "server/grading/a.cc": "<nlohmann/json.hpp>",
            "server/compiler/a.cc": "<llvm-c/Core.h>",
            "server/service/a.cc": '"language/program.h"',
            "server/gateway/a.cc": '"puzzled/v1/services.pb.h"',
            "server/search/a.h": '"search/a.h"',
            "client/cli/a.cc": "<grpcpp/channel.h>",
        }
        self.assertEqual(self.faults(allowed), [])

    def test_a_bad_include_is_refused_with_its_place(self) -> None:
        for file, header, objection in [
            ("server/model/a.h", '"search/search.h"', "model may not include search"),
            ("server/search/games/a.cc", "<grading/verify.h>", "search may not include grading"),
            ("server/gateway/a.cc", '"model/limits.h"', "gateway may not include model"),
            ("server/service/a.cc", '"cli/output.h"', "service may not include cli"),
            ("client/cli/a.cc", '"language/program.h"', "cli may not include language"),
            ("server/service/a.cc", "<llvm/IR/Module.h>", "service may not include LLVM"),
            ("server/base/a.cc", "<grpcpp/channel.h>", "base may not include gRPC or Protobuf"),
            ("server/grading/a.cc", '"puzzled/v1/a.pb.h"', "grading may not include gRPC"),
            ("server/search/a.cc", "<nlohmann/json.hpp>", "search may not include a JSON"),
            ("server/model/a.cc", "<unicode/ucsdet.h>", "model may not include a JSON or Unicode"),
        ]:
            with self.subTest(file=file, header=header):
                [fault] = self.faults({file: header})
                self.assertIn(f"{file}:2: {objection}", fault)

    def test_a_relative_name_is_followed(self) -> None:
        faults = self.faults({"server/model/a.cc": '"../search/b.h"', "server/search/b.h": "<set>"})
        self.assertEqual(faults, ["server/model/a.cc:2: model may not include search (search/b.h)"])

    def test_a_library_cannot_come_in_through_another_folders_header(self) -> None:
        files = {"server/search/a.cc": '"base/b.h"', "server/base/b.h": "<utf8proc.h>"}
        [fault] = self.faults(files)
        self.assertIn("server/search/a.cc:2: search may not include a JSON or Unicode", fault)

    def test_an_unlisted_folder_is_refused(self) -> None:
        [fault] = self.faults({"server/tools/notes.txt": "<set>"})
        self.assertIn("server/tools: this folder is not in ARROWS", fault)
        [fault] = self.faults({"server/puzzles/a.cc": "<set>"})
        self.assertIn("server/puzzles/a.cc: this file is in no library's folder", fault)


if __name__ == "__main__":
    unittest.main()
