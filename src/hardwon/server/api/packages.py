"""Packages for devices, their manifests, the rollout and the signing keys."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Path
from pydantic import BaseModel, Field

from hardwon.core.package_target import Target
from hardwon.server.node import Node
from hardwon.server.packages import controls, cutting, issuing, keys, manifests, versions
from hardwon.server.packages.controls import MOST_NAMES
from hardwon.server.packages.manifests import DeviceManifest
from hardwon.server.projects import Project
from hardwon.server.requests.routing import Admin, InPath, Reader, ThisNode, team_api

router = team_api()
_Name = Annotated[str, Field(min_length=1, max_length=500)]
_Share = Annotated[int, Field(ge=0, le=99, description="Of devices, in percent.")]


class ItemsOnDevice(BaseModel):
    have: list[Annotated[str, Field(max_length=64)]] = Field(default=[], max_length=25_000)


class PackageTarget(BaseModel):
    agents: dict[_Name, _Name | None] = Field(default={}, max_length=20, description="With a lowest version.")
    workflows: list[_Name] = Field(default=[], max_length=MOST_NAMES)
    repositories: list[_Name] = Field(default=[], max_length=MOST_NAMES)
    channels: list[_Name] = Field(default=[], max_length=20)


class RolloutSettings(BaseModel):
    staging: _Share | None = None
    target: PackageTarget = PackageTarget()


class RolloutDecision(BaseModel):
    action: Literal["stage", "promote", "rollback", "revoke"]
    share: _Share = 0
    reason: str = Field(default="", max_length=500)


@router.get("/keys")
def show_keys(node: ThisNode, caller: Reader) -> dict[str, Any]:
    return keys.published(keys.keys_of(node, caller.workspace))


@router.post("/keys")
def rotate_key(node: ThisNode, caller: Admin) -> dict[str, Any]:
    return keys.published(keys.rotate(node, caller))


@router.post("/projects/{project}/package")
def fetch_package(node: ThisNode, found: InPath, caller: Reader, on_device: ItemsOnDevice) -> dict[str, Any]:
    return issuing.issue(node, found, caller.token, set(on_device.have))


@router.put("/projects/{project}/manifest")
def report_manifest(node: ThisNode, found: InPath, caller: Reader, given: DeviceManifest) -> dict[str, Any]:
    with node.database.writing() as db:
        manifests.report(db, caller, found, given)
    return {}


@router.get("/projects/{project}/rollout")
def show_rollout(node: ThisNode, found: InPath, _: Reader) -> dict[str, Any]:
    cutting.catch_up(node.database, found)
    return _rollout(node, found)


@router.put("/projects/{project}/rollout")
def configure_rollout(node: ThisNode, found: InPath, caller: Admin, given: RolloutSettings) -> dict[str, Any]:
    target = Target.from_dict(given.target.model_dump())
    controls.configure(node.database, caller, found, given.staging, target)
    return _rollout(node, found)


@router.post("/projects/{project}/rollout/{version}")
def decide_rollout(
    node: ThisNode,
    found: InPath,
    caller: Admin,
    version: Annotated[int, Path(ge=1, le=versions.MAX_NUMBER)],
    given: RolloutDecision,
) -> dict[str, Any]:
    controls.decide(node.database, caller, found, version, given.action, given.share, given.reason)
    return _rollout(node, found)


def _rollout(node: Node, project: Project) -> dict[str, Any]:
    with node.database.reading() as db:
        rollout, known = versions.rollout_of(db, project), versions.versions_of(db, project)
    return {
        "staging": rollout.staging,
        "target": rollout.target.to_dict(),
        "versions": [each.to_json() for each in known],
    }
