//! Tracing rays, calling shaders, and ray queries.

use spirv::{Capability, Op as Spv};
use tepui_ir::{AddressSpace, Intrinsic, LayoutId, Type, Value};
use tepui_source::Span;

use super::Ids;
use crate::writer::{Id, Writer};

fn opcode(intrinsic: Intrinsic) -> Spv {
    use Intrinsic::*;
    match intrinsic {
        TraceRay => Spv::TraceRayKHR,
        ExecuteCallable => Spv::ExecuteCallableKHR,
        QueryInitialize => Spv::RayQueryInitializeKHR,
        QueryProceed => Spv::RayQueryProceedKHR,
        QueryTerminate => Spv::RayQueryTerminateKHR,
        QueryGenerate => Spv::RayQueryGenerateIntersectionKHR,
        QueryConfirm => Spv::RayQueryConfirmIntersectionKHR,
        QueryRayTMin => Spv::RayQueryGetRayTMinKHR,
        QueryRayFlags => Spv::RayQueryGetRayFlagsKHR,
        QueryWorldRayOrigin => Spv::RayQueryGetWorldRayOriginKHR,
        QueryWorldRayDirection => Spv::RayQueryGetWorldRayDirectionKHR,
        QueryIsOpaque => Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        QueryType => Spv::RayQueryGetIntersectionTypeKHR,
        QueryT => Spv::RayQueryGetIntersectionTKHR,
        QueryCustomIndex => Spv::RayQueryGetIntersectionInstanceCustomIndexKHR,
        QueryInstanceId => Spv::RayQueryGetIntersectionInstanceIdKHR,
        QueryRecordOffset => Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        QueryGeometryIndex => Spv::RayQueryGetIntersectionGeometryIndexKHR,
        QueryPrimitiveIndex => Spv::RayQueryGetIntersectionPrimitiveIndexKHR,
        QueryBarycentrics => Spv::RayQueryGetIntersectionBarycentricsKHR,
        QueryFrontFace => Spv::RayQueryGetIntersectionFrontFaceKHR,
        QueryObjectRayDirection => Spv::RayQueryGetIntersectionObjectRayDirectionKHR,
        QueryObjectRayOrigin => Spv::RayQueryGetIntersectionObjectRayOriginKHR,
        QueryObjectToWorld => Spv::RayQueryGetIntersectionObjectToWorldKHR,
        QueryWorldToObject => Spv::RayQueryGetIntersectionWorldToObjectKHR,
        _ => Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR,
    }
}

impl Writer<'_> {
    pub(super) fn ray(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Id {
        use AddressSpace::{CallableData, IncomingCallableData, IncomingRayPayload, RayPayload};
        let mut words = Ids::new();
        for (position, &operand) in operands.iter().enumerate() {
            words.push(match (intrinsic, position) {
                (Intrinsic::TraceRay, 0) | (Intrinsic::QueryInitialize, 1) => {
                    self.structure(operand)
                }
                (Intrinsic::TraceRay, 10) => {
                    self.payload_at(operand, [RayPayload, IncomingRayPayload])
                }
                (Intrinsic::ExecuteCallable, 1) => {
                    self.payload_at(operand, [CallableData, IncomingCallableData])
                }
                // Whether the intersection is the committed one.
                _ if self.ty(operand) == Type::BOOL => self.index_constant(self.number(operand)),
                _ => self.id(operand),
            });
        }
        if intrinsic == Intrinsic::QueryVertexPositions {
            self.require(Capability::RayQueryPositionFetchKHR);
        }
        self.perform(opcode(intrinsic), ty, &words)
    }

    /// Outside the ray tracing stages, only ray queries bring what the two share.
    pub(in crate::writer) fn require_for_rays(&mut self) {
        if !self.module.stage.traces_rays() {
            self.require(Capability::RayQueryKHR);
        }
    }

    pub(in crate::writer) fn structure_type(&mut self) -> Id {
        self.require_for_rays();
        self.unique_type(Spv::TypeAccelerationStructureKHR, &[])
    }

    /// The acceleration structure behind a pointer, or at an address.
    fn structure(&mut self, operand: Value) -> Id {
        if self.ty(operand).is_pointer() {
            return self.load_handle(operand);
        }
        let (ty, address) = (self.structure_type(), self.id(operand));
        self.emit(Spv::ConvertUToAccelerationStructureKHR, ty, &[address])
    }

    fn payload_at(&mut self, location: Value, spaces: [AddressSpace; 2]) -> Id {
        let location = self.number(location);
        let is_there = |&id: &_| {
            let global = self.module.global(id);
            spaces.contains(&global.space)
                && global.qualifiers.get(LayoutId::Location) == Some(location)
        };
        match self.module.global_ids().find(is_there) {
            Some(id) => self.global(id),
            None => {
                let keyword = spaces[0].payload_keyword().unwrap_or_default();
                self.fail(
                    Span::NONE,
                    format!("no `{keyword}` has the location {location}"),
                )
            }
        }
    }
}
