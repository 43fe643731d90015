//! The methods of `ServerHandler` that cannot ask.

/// Forwards them to the server in this field.
macro_rules! forward {
    ($server:ident) => {
        forward! { @requests $server
            ping() -> ();
            complete(request: rmcp::model::CompleteRequestParams) -> rmcp::model::CompleteResult;
            set_level(request: rmcp::model::SetLevelRequestParams) -> ();
            list_prompts(request: Option<rmcp::model::PaginatedRequestParams>) -> rmcp::model::ListPromptsResult;
            list_resources(request: Option<rmcp::model::PaginatedRequestParams>) -> rmcp::model::ListResourcesResult;
            list_resource_templates(request: Option<rmcp::model::PaginatedRequestParams>) -> rmcp::model::ListResourceTemplatesResult;
            list_tools(request: Option<rmcp::model::PaginatedRequestParams>) -> rmcp::model::ListToolsResult;
            list_skills(request: Option<rmcp::model::PaginatedRequestParams>) -> rmcp::model::ListSkillsResult;
            get_skill(request: rmcp::model::GetSkillRequestParams) -> rmcp::model::GetSkillResult;
            read_resource_directory(request: rmcp::model::ReadResourceDirectoryRequestParams) -> rmcp::model::ReadResourceDirectoryResult;
            subscribe(request: rmcp::model::SubscribeRequestParams) -> ();
            unsubscribe(request: rmcp::model::UnsubscribeRequestParams) -> ();
            get_task(request: rmcp::model::GetTaskParams) -> rmcp::model::GetTaskResult;
            update_task(request: rmcp::model::UpdateTaskParams) -> ();
            cancel_task(request: rmcp::model::CancelTaskParams) -> ();
            on_custom_request(request: rmcp::model::CustomRequest) -> rmcp::model::CustomResult;
        }
        forward! { @notifications $server
            on_cancelled(notification: rmcp::model::CancelledNotificationParam);
            on_progress(notification: rmcp::model::ProgressNotificationParam);
            on_initialized();
            on_roots_list_changed();
            on_custom_notification(notification: rmcp::model::CustomNotification);
        }
        forward! { @plain $server
            get_tool(name: &str) -> Option<rmcp::model::Tool>;
            supported_protocol_versions() -> std::borrow::Cow<'static, [rmcp::model::ProtocolVersion]>;
            accepted_subscription_filter(requested: &rmcp::model::SubscriptionFilter) -> Option<rmcp::model::SubscriptionFilter>;
        }

        fn listen(&self, context: rmcp::service::SubscriptionContext) -> impl Future<Output = Result<(), rmcp::ErrorData>> + Send + '_ {
            self.$server.listen(context)
        }
    };
    (@requests $server:ident $($method:ident($($name:ident: $type:ty)?) -> $result:ty;)*) => {$(
        #[allow(deprecated, reason = "older clients still send these")]
        fn $method(
            &self,
            $($name: $type,)?
            context: rmcp::service::RequestContext<rmcp::RoleServer>,
        ) -> impl Future<Output = Result<$result, rmcp::ErrorData>> + Send + '_ {
            self.$server.$method($($name,)? context)
        }
    )*};
    (@notifications $server:ident $($method:ident($($name:ident: $type:ty)?);)*) => {$(
        fn $method(
            &self,
            $($name: $type,)?
            context: rmcp::service::NotificationContext<rmcp::RoleServer>,
        ) -> impl Future<Output = ()> + Send + '_ {
            self.$server.$method($($name,)? context)
        }
    )*};
    (@plain $server:ident $($method:ident($($name:ident: $type:ty)?) -> $result:ty;)*) => {$(
        fn $method(&self $(, $name: $type)?) -> $result {
            ServerHandler::$method(&*self.$server $(, $name)?)
        }
    )*};
}

pub(super) use forward;
